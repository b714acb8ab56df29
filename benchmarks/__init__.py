"""Benchmarks on real marked essays. Each takes the data folder as an argument."""
