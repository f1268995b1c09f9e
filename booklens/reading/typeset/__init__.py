"""From the glyphs on a PDF's pages back to the text that was set."""
