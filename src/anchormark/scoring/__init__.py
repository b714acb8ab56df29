"""From marked essays to a scorer, and from a scorer to results, whatever the method."""
