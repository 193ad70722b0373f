"""Domain-independent utilities: arrays, inference, threads and cancellation."""
