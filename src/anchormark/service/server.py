"""Starts the service."""

import os
import secrets
from collections.abc import Callable

from anchormark.errors import AnchormarkError
from anchormark.essays.text import Text
from anchormark.listening import listen, run_until_interrupted
from anchormark.scoring.scorer import Scorer
from anchormark.service.app import create_app

TOKEN_VARIABLE = "ANCHORMARK_TOKEN"
_SHORTEST_TOKEN = 16


def serve(scorer: Scorer, host: str, port: int, on_start: Callable[[list[str]], None]) -> None:
    """Run until interrupted. `on_start` is given the lines to tell the user."""
    chosen = os.environ.get(TOKEN_VARIABLE)
    if chosen is not None and not (len(chosen) >= _SHORTEST_TOKEN and chosen.isascii()):
        raise AnchormarkError(
            f"{TOKEN_VARIABLE} must be at least {_SHORTEST_TOKEN} ASCII characters. Set a longer "
            "one, or unset it to be given one."
        )
    token = chosen or secrets.token_urlsafe(24)
    for task in range(len(scorer.standards)):  # So that the first request waits for no loading.
        scorer.model.estimate([Text.of(secrets.token_hex())], task)
    with listen(port, host) as listener:
        address = f"http://{host}:{listener.getsockname()[1]}"
        on_start(
            [
                f"Scoring at {address}/v1/score, as described at {address}/docs",
                f"The token is in {TOKEN_VARIABLE}." if chosen else f"Token: {token}",
            ]
        )
        run_until_interrupted(create_app(scorer, token), listener)
