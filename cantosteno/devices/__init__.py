"""Bytes to strokes: a parser for each wire protocol, the serial link, and the emulator."""
