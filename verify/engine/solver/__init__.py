"""Proofs: running the definition of a claim on symbols."""
