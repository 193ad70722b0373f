"""The immutable data: a recording, its sections and their grouping. No inference and no I/O."""
