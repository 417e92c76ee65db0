"""Shannon-type inequalities, by a linear programme whose weights are then made exact."""
