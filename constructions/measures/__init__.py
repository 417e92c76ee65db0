"""Finite spaces, distributions, families and divergences."""
