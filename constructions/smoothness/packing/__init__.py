"""The fragmentation number N(ε): bin covering, with certificates."""
