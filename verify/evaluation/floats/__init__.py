"""Keeping inexact numbers out of a claim."""
