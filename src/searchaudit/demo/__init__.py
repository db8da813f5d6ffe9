"""A made-up fashion shop, with a flawed search to audit."""
