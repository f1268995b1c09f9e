"""What separates an outcome's groups: effect sizes of words and named features, with tests."""
