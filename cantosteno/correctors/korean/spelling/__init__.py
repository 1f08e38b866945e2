"""The default speller: a noisy channel over letters, a search, and a ranker."""
