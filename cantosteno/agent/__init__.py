"""The agent, which sends a writer's strokes from a laptop and loads no model."""
