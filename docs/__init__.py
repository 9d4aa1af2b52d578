"""The manual, which the program also shows under Help."""
