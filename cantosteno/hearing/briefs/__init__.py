"""Saving strokes: ending a sentence with the next speaker, and briefs offered while writing."""
