"""The search for proofs of statements about real numbers. The kernel checks what it finds."""
