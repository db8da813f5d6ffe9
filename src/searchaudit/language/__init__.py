"""Text, money, and what queries and product titles mean."""
