"""3D morph detection: one canonical face from a scan or a presentation, and the scores taken from it."""
