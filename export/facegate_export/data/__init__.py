"""Labelled data sets, tables and caches."""
