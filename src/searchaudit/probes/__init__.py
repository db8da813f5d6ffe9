"""Catalog to test queries whose right outcome is known."""
