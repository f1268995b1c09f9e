"""A saved model: what it holds, how it is trained and stored, and how it predicts from books."""
