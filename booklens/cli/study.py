def study() -> None:
    """To be written."""
