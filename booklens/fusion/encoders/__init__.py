"""The default encoders of the three kinds of feature."""
