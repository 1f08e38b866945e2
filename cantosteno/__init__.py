"""Real-time Cantonese stenography for Hong Kong courts."""
