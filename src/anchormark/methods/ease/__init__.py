"""Dong and Zhang's baselines: three linear models on EASE's features."""
