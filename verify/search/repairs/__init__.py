"""Candidates for the change that mends a refuted claim. The engine checks each of them."""
