"""Searching a traced claim in floats. They only propose: the exact evaluator decides."""
