"""Immutable values: the table, the recipe and the project, and pure edits on them."""
