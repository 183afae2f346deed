"""Projection, fits and surfaces, with no knowledge of faces."""
