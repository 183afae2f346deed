"""A portrait and a 3D face taken live, from a presentation that passed."""
