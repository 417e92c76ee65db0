"""Input domains: the values that a claim ranges over."""
