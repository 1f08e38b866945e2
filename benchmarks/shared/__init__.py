"""What the parts share: their inputs, their viewers, and timing."""
