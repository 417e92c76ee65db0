"""The trusted checker of proofs. It imports only the standard library and python-flint."""
