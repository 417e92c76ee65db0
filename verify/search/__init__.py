"""Looking for instances that fail, and making them small."""
