"""From HTML to paragraphs, for web pages, Markdown and the pages of an EPUB."""
