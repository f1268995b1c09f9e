"""The modalities of the two papers. They use only the public API, as any other plugin does."""
