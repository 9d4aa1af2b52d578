"""Sourcing finds: who is tested on what, the two tests, and their outcome in words."""
