"""Proofs by z3, for polynomial claims."""
