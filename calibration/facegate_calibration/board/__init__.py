"""Finds a flat target in a frame, and fits a lens or a plane to it."""
