"""Reading families, base measures and hypothesis classes from files and from Python values."""
