"""Sound input and output."""
