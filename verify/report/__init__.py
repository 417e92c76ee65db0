"""Presenting results: terminal, JSON, HTML, Markdown, LaTeX and plots."""
