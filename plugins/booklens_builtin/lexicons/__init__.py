"""Reading users' lexicons."""
