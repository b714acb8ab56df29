"""Whole-command time and memory, beside peers on the same essays."""
