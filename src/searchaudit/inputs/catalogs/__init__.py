"""One reader for each catalog layout."""
