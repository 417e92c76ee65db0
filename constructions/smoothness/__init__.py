"""Tolerance functions, fragmentation, base measures, conflict graphs and couplings."""
