"""Trains the error detector that ships in the package."""
