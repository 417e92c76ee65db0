"""One inequality, as it is pasted from a paper, turned into a claim. It is never evaluated."""
