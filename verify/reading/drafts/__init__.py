"""A LaTeX draft, read for its numbered results. No TeX is run."""
