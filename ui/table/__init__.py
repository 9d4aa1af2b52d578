"""The table editor, and the read-only tables of results."""
