"""Estimating n-gram models in numpy: counting, smoothing, mixing, pruning and ARPA output."""
