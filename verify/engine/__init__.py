"""The order of the stages, probing, and the status of a result."""
