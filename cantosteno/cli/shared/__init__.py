"""What the commands share: their options, their output, and calling a server."""
