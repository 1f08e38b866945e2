"""Text in, suggested edits out: standard Chinese, Cantonese and Korean."""
