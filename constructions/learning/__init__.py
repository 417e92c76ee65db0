"""Hypothesis classes, covers, learners, adversaries and the online game."""
