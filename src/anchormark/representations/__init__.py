"""Stage 3: essays as numbers."""
