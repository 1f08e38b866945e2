"""Sound: who may hear what, and how it is stored, converted and cut."""
