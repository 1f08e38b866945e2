"""Builds and evaluates the shipped models."""
