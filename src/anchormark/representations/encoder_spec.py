"""Which pretrained encoder to run, and how. A model file records this as data."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class EncoderSpec:
    repository: str
    """A name on the Hugging Face hub, or a folder."""
    revision: str
    layers: tuple[int, ...]
    """Whose outputs are read, side by side, counting from 1. Later layers are never run."""
    window: int
    """The most tokens read at once. Longer texts take several windows."""
    megabytes: int = 0
    sha256: str = ""
    """Of the weights, checked before they are first used."""
    int8: bool = True
    """Whether the built-in runtime has a graph for it. If not, it needs PyTorch."""
    whole_sentences: bool = False
    """Whether an essay's windows end where its sentences do."""
    detector: str = ""
    """The name of the error detector that reads its word states, if one was trained on them."""
    first_uses: bool = False
    """Only in format 1: a repeated token serves as nothing but the first layer's context."""
    pools_early: bool = False
    """Only in format 1: the last layer is read before its closing normalisation."""


# Apache 2.0. RefNet's sentence vectors come from its penultimate layer.
BERT = EncoderSpec(
    "google-bert/bert-base-uncased",
    "86b5e0934494bd15c9632b12f734a8a67f723594",
    (11,),
    window=512,
    megabytes=441,
    sha256="68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3",
)

# Apache 2.0.
ENGLISH = EncoderSpec(
    "distilbert/distilroberta-base",
    "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    (4,),
    window=128,
    megabytes=333,
    sha256="2b11ca9cf3d2cbb44cc1a93ad96aedc2894231ae6e33e2d2268c3d7b1ff97663",
    whole_sentences=True,
    detector="english-1",
)

# MIT. It learnt to fill in words, so it sees their form, which a sentence encoder ignores.
OTHER_LANGUAGES = EncoderSpec(
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    (8,),
    window=128,
    megabytes=1125,
    sha256="6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    whole_sentences=True,
)

# Apache 2.0.
MULTILINGUAL = EncoderSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (6,),
    window=128,
    megabytes=480,
    sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    whole_sentences=True,
)

# Apache 2.0. Its last layer is trained to give what a sentence means.
ENGLISH_MEANING = EncoderSpec(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (6,),
    window=128,
    megabytes=92,
    sha256="53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    whole_sentences=True,
)
MULTILINGUAL_MEANING = replace(MULTILINGUAL, layers=(12,))


def encoder_for(language: str) -> EncoderSpec:
    return ENGLISH if language == "en" else OTHER_LANGUAGES
