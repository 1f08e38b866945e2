"""The HTTP API, a module for each kind of work. /docs describes it."""
