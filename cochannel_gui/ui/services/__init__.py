"""Background tasks and stored preferences."""
