"""Text and formulas as TeX, MathML and Markdown."""
