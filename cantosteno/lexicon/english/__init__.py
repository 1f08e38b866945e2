"""English in a Cantonese hearing: its modes, its spelling, and outlines for its names."""
