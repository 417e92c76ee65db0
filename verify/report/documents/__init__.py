"""The report folder, and the documents in it."""
