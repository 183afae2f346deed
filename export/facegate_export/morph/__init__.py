"""Makes 3D morphs, measures their quality and threat, and trains their detectors."""
