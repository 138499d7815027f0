"""Star schemas, kept from the golden records."""
