"""Takes sound into the hearings, and gives it out."""
