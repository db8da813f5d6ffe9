"""Query to snapshot."""
