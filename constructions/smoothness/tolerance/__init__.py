"""Tolerance functions, and the smoothness that they measure."""
