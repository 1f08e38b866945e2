"""PDF on A4, with the pages' own font embedded. Lengths are in points."""
