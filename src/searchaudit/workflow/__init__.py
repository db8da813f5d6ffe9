"""Wires the stages together and saves their output."""
