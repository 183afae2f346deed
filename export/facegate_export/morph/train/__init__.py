"""Trains and exports the morph detectors."""
