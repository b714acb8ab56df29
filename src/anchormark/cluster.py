"""Marks shards of essays on a Ray cluster. Ray Data schedules the work and redoes what is lost."""

import logging
import pickle
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.reading import Columns, stream_essays
from anchormark.extras import require
from anchormark.files.scratch import FirstPlaces
from anchormark.marks.result import Result
from anchormark.scoring.loading import load

SHARD_SUFFIXES = (".parquet", ".csv", ".tsv", ".jsonl")
# Small blocks let several workers share one large shard.
_BLOCK_BYTES = 1024**2
Parcel = dict[str, Any]


def _parcel(content: object) -> Parcel:
    """A batch of essays, or the error that ended it, travels whole as one row."""
    return {"content": [pickle.dumps(content)]}


def _read(shards: dict[str, Any], columns: Columns) -> Iterator[Parcel]:
    try:
        yield from map(_parcel, stream_essays(str(shards["item"][0]), columns, need_marks=False))
    except AnchormarkError as error:
        yield _parcel(AnchormarkError(str(error)))


class _Marker:
    def __init__(self, model: bytes, device: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model"
            path.write_bytes(model)
            self._scorer = load(path, device=device)

    def __call__(self, parcel: Parcel) -> Parcel:
        essays = pickle.loads(parcel["content"][0])
        if isinstance(essays, AnchormarkError):
            return _parcel(essays)
        try:
            return _parcel((essays, self._scorer.mark(essays)))
        except AnchormarkError as error:
            return _parcel(error)


def shards_in(source: Path) -> list[Path]:
    found = sorted(source.rglob("*")) if source.is_dir() else [source]
    # Spark and its kin leave files such as _SUCCESS and .crc beside the data.
    shards = [path for path in found if not path.is_dir() and path.name[0] not in "._"]
    stray = next((path for path in shards if path.suffix.lower() not in SHARD_SUFFIXES), None)
    if stray or not shards:
        raise AnchormarkError(
            f"{stray or source}: --ray reads a {', '.join(SHARD_SUFFIXES)} file, or a folder that "
            "holds only such files."
        )
    return shards


def mark_on_cluster(
    source: Path, columns: Columns, model: Path, address: str, device: str = "cpu"
) -> Iterator[tuple[Collection, dict[str, list[Result]]]]:
    """Batches with their results, in the order of the shards' names and then of their rows."""
    shards = [str(path.resolve()) for path in shards_in(source)]
    require("ray", "Marking on a cluster", "ray")
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise AnchormarkError(
            f"There is no Ray cluster at {address}. Start one with `ray start --head`, and give "
            "the address that it prints."
        ) from error
    try:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.target_max_block_size = _BLOCK_BYTES
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        machines = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        kind = "CPU" if device == "cpu" else "GPU"
        sizes = [machine[kind] for machine in machines if machine.get(kind)]
        if not sizes:
            raise AnchormarkError(
                f"The cluster at {address} has no {kind}. Add a machine with one."
            )
        # A worker uses all its machine's cores, so each gets one, with room left for reading.
        share = {"num_cpus": min(sizes) * 0.6} if kind == "CPU" else {"num_gpus": 1}
        marked = (
            ray.data.from_items(shards, override_num_blocks=len(shards))
            .map_batches(partial(_read, columns=columns), batch_size=1, num_cpus=0.25)
            .map_batches(
                _Marker,
                batch_size=1,
                fn_constructor_args=[model.read_bytes(), device],
                compute=ray.data.ActorPoolStrategy(
                    size=len(sizes) if kind == "CPU" else int(sum(sizes))
                ),
                **share,
            )
        )
        yield from _checked(pickle.loads(row["content"]) for row in marked.iter_rows())
    finally:
        ray.shutdown()


def _checked(batches: Iterator[Any]) -> Iterator[tuple[Collection, dict[str, list[Result]]]]:
    """What one reader checks within a file, across the shards."""
    first_places, earlier, headers = FirstPlaces(), 0, None
    for batch in batches:
        if isinstance(batch, AnchormarkError):
            raise batch
        collection, results = batch
        essays = collection.essays
        if collection.numbered:
            essays = tuple(replace(e, id=str(n)) for n, e in enumerate(essays, earlier + 1))
        headers = set(essays[0].cells) if headers is None else headers
        if headers != set(essays[0].cells):
            raise AnchormarkError(f"{collection.name}: give every shard the same columns.")
        places = range(earlier, earlier + len(essays))
        if repeat := first_places.repeated([essay.id for essay in essays], places):
            essay = essays[repeat[0]]
            raise AnchormarkError(
                f"{essay.where}: the id '{essay.id}' is also in an earlier shard. Give each essay "
                "its own id."
            )
        earlier += len(essays)
        yield replace(collection, essays=essays), results
