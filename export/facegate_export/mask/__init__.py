"""Training and exporting the reflectance model."""
