"""The page that `booklens contrast` writes."""
