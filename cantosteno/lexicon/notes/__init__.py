"""Files of strokes from other programs and machines. `reading.py` is the way in."""
