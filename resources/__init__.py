"""Icons and example tables."""
