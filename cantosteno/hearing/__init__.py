"""The synchronous core: strokes and edits in, events out. It has no network and no clock."""
