"""Inputs and real parts that the benchmarks set up, and that the tests use too."""
