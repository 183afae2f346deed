"""The PyTorch networks of the morph detectors and the 3D matchers."""
