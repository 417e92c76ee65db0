"""The provers, behind one interface."""
