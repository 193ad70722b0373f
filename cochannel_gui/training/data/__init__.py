"""Training mixtures and their targets."""
