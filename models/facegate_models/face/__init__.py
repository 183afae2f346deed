"""Finding a face, following it, and judging how well it was captured."""
