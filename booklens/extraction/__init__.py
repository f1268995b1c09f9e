"""Filling the store: what is out of date, and the workers that mend it."""
