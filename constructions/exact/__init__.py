"""Exact numbers: rationals, and reals with log, exp, sqrt and ∞."""
