"""Every division of books: test books, cross-validation folds, and the folds inside training."""
