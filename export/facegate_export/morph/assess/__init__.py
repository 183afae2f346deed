"""Measures the quality and threat of morphs, and the detectors' error rates."""
