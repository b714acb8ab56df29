"""Which pretrained encoder to run, and how. A model file records this as data."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class EncoderSpec:
    repository: str
    """A name on the Hugging Face hub, or a folder."""
    revision: str
    readouts: tuple[str, ...]
    """`states:N` is layer N's output; `neurons:N` is the activity inside its feed-forward part."""
    window: int
    """The most tokens read at once. Longer texts take several windows."""
    megabytes: int = 0
    sha256: str = ""
    """Of the weights, checked before they are first used."""

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "EncoderSpec":
        return cls(**{**record, "readouts": tuple(record["readouts"])})


# Apache 2.0. RefNet's sentence vectors come from its penultimate layer.
BERT = EncoderSpec(
    "google-bert/bert-base-uncased",
    "86b5e0934494bd15c9632b12f734a8a67f723594",
    ("states:11",),
    window=512,
    megabytes=441,
    sha256="68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3",
)
