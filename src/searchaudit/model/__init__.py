"""Frozen records, settings and the error tree."""
