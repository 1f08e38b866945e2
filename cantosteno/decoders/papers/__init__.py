"""Reads a case's papers, and finds its names and terms in them."""
