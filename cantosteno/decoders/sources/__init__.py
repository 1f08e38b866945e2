"""The sources of evidence that weigh the characters for each sound."""
