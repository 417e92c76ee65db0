"""The claims of arXiv:2602.20585v1, one file per numbered result."""
