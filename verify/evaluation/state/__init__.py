"""Keeping one evaluation from changing the next."""
