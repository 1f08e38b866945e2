"""The hearings that a server has open, and the saving of their events."""
