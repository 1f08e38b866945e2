"""Word files: one with the transcript's own pages and lines, and one whose paragraphs reflow."""
