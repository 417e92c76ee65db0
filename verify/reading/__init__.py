"""Claims files, formulas and LaTeX drafts, turned into claims and papers."""
