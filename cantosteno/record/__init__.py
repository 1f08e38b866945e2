"""The legal record: an append-only log, the transcript folded from it, and each role's view."""
