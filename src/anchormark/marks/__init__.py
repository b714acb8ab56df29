"""Estimates become marks, with ranges, agreement and reasons."""
