"""Measures the Cantonese decoder, its flagger and the Cantonese corrector."""
