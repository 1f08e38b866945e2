"""Who and what is in a case, and the wording of its transcript's front pages."""
