"""Trains and exports the three models. Nothing else imports this package, or torch."""
