"""What a model makes of a new book, and what it must remember of its training books to say so."""
