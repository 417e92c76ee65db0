"""Running work in child processes and on joblib."""
