"""The one exact evaluator, with its instances, witnesses and guards."""
