def contrast() -> None:
    """To be written."""
