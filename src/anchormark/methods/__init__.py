"""Stage 4: methods that learn to estimate a mark, all behind `protocol`."""
