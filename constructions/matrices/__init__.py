"""Vectors and matrices with exact entries."""
