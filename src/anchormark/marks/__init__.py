"""Stage 5: estimates become marks, with ranges, holds and reasons, whatever the method."""
