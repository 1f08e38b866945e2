"""Live text for viewers, and the reading of a live hearing."""
