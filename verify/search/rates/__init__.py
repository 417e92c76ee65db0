"""Telling a right rate from a wrong one, in bounds with a hidden constant."""
