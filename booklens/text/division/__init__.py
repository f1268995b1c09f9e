"""Dividing a cleaned text into front matter, chapters and back matter."""
