"""Settling claims: enumeration, search, shrinking, proof and replay."""
