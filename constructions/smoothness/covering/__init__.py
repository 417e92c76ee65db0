"""Bin covering in integers: the solvers behind the fragmentation number."""
