"""Running a body on unknowns, which gives obligations as data."""
