"""Untrusted searches for proofs about sums: on every finite space, and for every length."""
