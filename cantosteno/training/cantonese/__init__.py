"""Builds the Cantonese model, its domains, and the theory's special codes and briefs."""
