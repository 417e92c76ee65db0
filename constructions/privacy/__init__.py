"""Private mechanisms, exact audits, and the reduction to thresholds."""
