"""A case with all of its particulars, and a key to sign its transcript with."""
