"""State claims and settle them."""
