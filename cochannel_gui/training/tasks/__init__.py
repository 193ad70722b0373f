"""Each network's batches, losses and validation metrics, behind the base class `Task`."""
