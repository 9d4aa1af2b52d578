"""The one place where state changes."""
