"""Speed beside a baseline, measured in one run: ``python -m benchmarks [ROW...]``."""
