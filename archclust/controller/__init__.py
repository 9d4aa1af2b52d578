"""The one place where state changes: undo, the selection and background jobs. It knows nothing of Qt."""
