"""A role's view of a transcript, made into a document and drawn in one format a module."""
