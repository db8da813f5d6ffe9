"""Any HTTP search API as an engine."""
