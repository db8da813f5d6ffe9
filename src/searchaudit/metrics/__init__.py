"""Ranking measures and statistics."""
