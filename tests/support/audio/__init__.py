"""Sound for tests and benchmarks."""
