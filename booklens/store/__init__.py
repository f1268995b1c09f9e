"""The only code that reads and writes booklens's HDF5 files."""
