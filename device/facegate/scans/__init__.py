"""3D scans as people have them, and their canonical view."""
