"""From stored features to a model: encoders, methods, and saving."""
