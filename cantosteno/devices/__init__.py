"""Bytes to strokes: a module for each wire protocol, supervised links, the agent, the emulator."""
