"""Books with their labels: manifests, folder layouts and known data sets."""
