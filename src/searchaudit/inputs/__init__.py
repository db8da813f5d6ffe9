"""Users' files to records, and a corpus from snapshots."""
