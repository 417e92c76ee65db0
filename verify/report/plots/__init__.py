"""Pictures. Floats only draw."""
