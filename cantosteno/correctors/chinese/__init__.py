"""Spelling correction for standard Chinese, on bert-base-chinese."""
