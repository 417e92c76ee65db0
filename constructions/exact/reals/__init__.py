"""Exact reals: their functions, their order and their signs."""
