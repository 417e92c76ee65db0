"""Writing witnesses and certificates as Coq files, without running Coq."""
