"""Fetches files from the Hugging Face hub, resuming where it stopped and never waiting long.

The hub's own downloader throws a partial file away, and retries a silent network for minutes.
"""

import threading
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, Queue
from typing import TypeVar

import huggingface_hub as hub
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tqdm import tqdm

Item = TypeVar("Item")
PATIENCE = 20.0
"""Seconds of silence."""


def latest(repository: str, file: str) -> tuple[str, int]:
    """The repository's revision now, and the size of one of its files."""

    def ask() -> Iterator[tuple[str, int]]:
        found = hub.get_hf_file_metadata(hub.hf_hub_url(repository, file), timeout=PATIENCE)
        if not found.commit_hash or not found.commit_hash.isalnum():
            raise ConnectionError("something other than the hub answered")
        yield found.commit_hash, found.size or 0

    [answer] = _unless_silent(ask(), PATIENCE)
    return answer


def download(repository: str, revision: str, path: Path, size: int = 0) -> None:
    """Give `path` the file of that name. A large one, which has a `size`, shows its progress."""
    url = hub.hf_hub_url(repository, path.name, revision=revision)
    partial = path.with_name(f"{path.name}.part")
    partial.touch()
    # A mirror may fetch the whole of a large file before it sends any, which this setting allows.
    patience = max(PATIENCE, hub.constants.HF_HUB_DOWNLOAD_TIMEOUT if size else 0)
    with tqdm(
        None, "Downloading", size, False, unit="B", unit_scale=True, disable=not size or None
    ) as bar:
        while not path.exists():
            had = partial.stat().st_size
            try:
                with partial.open("r+b") as file:
                    for at, chunk in _unless_silent(_chunks(url, had, patience), patience):
                        file.seek(at)
                        file.write(chunk)
                        bar.update(file.tell() - bar.n)
                partial.replace(path)
            except Exception:  # The hub's client lets its HTTP library's errors through.
                if partial.stat().st_size == had:
                    raise


def _chunks(url: str, start: int, patience: float) -> Iterator[tuple[int, bytes]]:
    """The file from `start`, or from its beginning if the server cannot resume, with offsets."""
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    with hub.get_session().stream("GET", url, headers=headers, timeout=patience) as response:
        if response.status_code == 416:  # Nothing is left to send.
            return
        if response.is_error:
            raise ConnectionError(f"the server answered with error {response.status_code}")
        at = start if response.status_code == 206 else 0
        for chunk in response.iter_bytes():
            yield at, chunk
            at += len(chunk)


def _unless_silent(items: Iterator[Item], patience: float) -> Iterator[Item]:
    """A socket's timeout would not do: it omits the name's look-up, and is for each address."""
    arrived: Queue[tuple[Item] | Exception | None] = Queue()

    def receive() -> None:
        try:
            for item in items:
                arrived.put((item,))
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=receive, daemon=True).start()
    try:
        while arrival := arrived.get(timeout=patience):
            if isinstance(arrival, Exception):
                raise arrival
            yield arrival[0]
    except Empty:
        raise TimeoutError(f"nothing answered for {patience:.0f} seconds") from None
