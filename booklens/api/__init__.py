"""The functions that Python users and the commands call."""
