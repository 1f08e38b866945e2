"""The relay, which serves a server's public feed from another machine and loads no model."""
