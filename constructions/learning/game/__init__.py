"""Exact values of the online game."""
