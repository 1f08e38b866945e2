"""Relays: other machines that serve the public feed, which they get through the broker."""
