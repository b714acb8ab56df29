"""Mark a few essays; Anchormark marks the rest."""
