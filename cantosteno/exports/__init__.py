"""A role's view of a transcript, drawn in one format a module."""
