"""Results as JSON, CSV and LaTeX."""
