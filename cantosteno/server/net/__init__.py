"""Listening, TLS, and the checks that every request passes first."""
