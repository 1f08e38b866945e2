"""Where strokes come from: the server's own writers, agents, and clients."""
