"""The settings beside the views."""
