"""Korean correction in three phases: spacing, syllables, words."""
