"""Finding a writer's port, and moving bytes through it."""
