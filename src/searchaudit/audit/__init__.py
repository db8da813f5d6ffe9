"""Snapshots to report: causes, fix list, comparison and gate. No I/O."""
