"""Says which characters an editor should check."""
