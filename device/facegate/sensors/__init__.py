"""Cameras and recordings as one stream of frames. No vendor SDK is imported until its camera is opened."""
