"""The three kinds of outcome, and all that differs between them."""
