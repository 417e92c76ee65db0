"""Domains and helpers that only this paper needs."""
