"""The text and the bookkeeping that are folded from a hearing's events."""
