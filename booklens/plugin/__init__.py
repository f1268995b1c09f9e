"""Everything that a plugin implements, and the registry that finds plugins."""
