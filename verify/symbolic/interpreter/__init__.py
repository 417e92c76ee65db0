"""All that depends on the Python interpreter: its frames, its bytecode and its trace function."""
