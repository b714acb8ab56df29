"""An order of essays that looks random, and owes nothing to the file's."""

import hashlib


def shuffle_key(text_or_id: str) -> bytes:
    return hashlib.sha256(text_or_id.encode(errors="replace")).digest()
