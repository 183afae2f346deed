"""Makes morphs, and the simulated captures that detectors learn from."""
