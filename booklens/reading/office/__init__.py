"""What the readers of word processors' files (DOCX, ODT and RTF) are made of."""
