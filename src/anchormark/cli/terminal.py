"""Prints text that may hold users' ids and names, without letting it steer the terminal."""

import os
import re
import sys
from collections.abc import Iterable

from anchormark.errors import AnchormarkError

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def say(lines: Iterable[str]) -> None:
    try:
        print(printable("".join(f"{line}\n" for line in lines)), end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # After `| head`, files that are still to be written must be.
        if not isinstance(error, BrokenPipeError):
            raise AnchormarkError(
                f"Cannot print: {error.strerror}. Send the printed output somewhere with room."
            ) from error
