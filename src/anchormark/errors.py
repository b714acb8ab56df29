"""The one exception that users are meant to see."""


class AnchormarkError(ValueError):
    """A problem the user can mend. The message names the place, the value and the remedy."""
