"""The page that `booklens explain` writes, on what a model learned."""
