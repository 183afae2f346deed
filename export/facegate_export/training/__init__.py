"""What all models share: the trainer, error rates, and export with parity checks."""
