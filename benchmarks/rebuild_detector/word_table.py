"""The small reader's first states: made from the encoder's word vectors, and shipped as a table."""

import string

import numpy as np
import torch
from safetensors import safe_open
from textblob.en import lexicon as tagged
from tokenizers import Tokenizer
from torch import nn
from wordfreq import top_n_list

from anchormark.representations.encoder_files import checked_folder
from anchormark.representations.encoder_spec import ENGLISH
from anchormark.representations.small_reader import ENDINGS, SHAPES
from anchormark.representations.word_hashes import hashes_of
from benchmarks.rebuild_detector.network import Gated

WIDTH = 64
_WORDS, _COMMON_WORDS = 40_000, 1500
_COMPONENTS, _SHIPPED_COMPONENTS = 192, 96


class LearningTable(nn.Module):
    """Only the commonest words get vectors of their own, so that no subject is favoured."""

    def __init__(self):
        super().__init__()
        words = [*string.punctuation, "0", *top_n_list("en", _WORDS)]
        self.known, ranks = np.unique(hashes_of(words), return_index=True)
        words = [words[rank] for rank in ranks]
        self.facts = nn.functional.pad(_facts(words), (0, 0, 0, ENDINGS))
        endings = hashes_of(word[-3:] for word in words) % ENDINGS
        self.ending = torch.from_numpy(np.append(endings, np.arange(ENDINGS)))
        # Rarer words share one vector, and unknown words another.
        ranks = np.append(ranks.clip(max=_COMMON_WORDS), [_COMMON_WORDS + 1] * ENDINGS)
        self.rank = torch.from_numpy(ranks)
        self.from_facts = nn.Sequential(Gated(self.facts.shape[1], 192, 0), nn.Linear(192, WIDTH))
        self.own, self.endings, self.shapes = (
            nn.Parameter(0.1 * torch.randn(rows, WIDTH))
            for rows in (_COMMON_WORDS + 2, ENDINGS, SHAPES)
        )

    def save(self, path):
        """The words' hashes, and the leading components of their vectors in a byte a number."""
        vectors = self.facts[:, _COMPONENTS - _SHIPPED_COMPONENTS : _COMPONENTS]
        vectors = (vectors * 127 / vectors.abs().amax(0)).round().to(torch.int8)
        np.savez(path, known=self.known, vectors=vectors.numpy())

    def rows(self, rows):
        learnt = _rows(self.own, self.rank[rows]) + _rows(self.endings, self.ending[rows])
        return self.from_facts(self.facts[rows]) + learnt

    def forward(self, words):
        different, places = words[..., 0].unique(return_inverse=True)
        return _rows(self.rows(different), places) + _rows(self.shapes, words[..., 1])


class Table(nn.Module):
    """What was learnt, in a byte a number."""

    def __init__(self, learnt):
        super().__init__()
        with torch.no_grad():
            table = learnt.rows(torch.arange(len(learnt.rank)))
        self.register_buffer("scale", table.abs().amax(0) / 127)
        self.register_buffer("table", (table / self.scale).round().to(torch.int8))
        self.shapes = learnt.shapes

    def forward(self, words):
        return self.table[words[..., 0]].float() * self.scale + self.shapes[words[..., 1]]


def _rows(table, rows):
    return nn.functional.embedding(rows, table)


def _facts(words):
    """The encoder's vectors of each word's pieces and of its last, cut down; and its word class."""
    folder = checked_folder(ENGLISH)
    weights = safe_open(folder / "model.safetensors", "pt")
    vectors = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
    vectors = vectors - vectors.mean(0)
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_COMPONENTS:]
    vectors /= vectors.std()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    spaced = [" " * word[0].isalnum() + word for word in words]
    pieces = [each.ids for each in tokenizer.encode_batch(spaced, add_special_tokens=False)]
    means = torch.stack([vectors[ids].mean(0) for ids in pieces])
    tags = [tagged.get(word) or tagged.get(word.capitalize(), "") for word in words]
    classes = nn.functional.one_hot(torch.from_numpy(np.unique(tags, return_inverse=True)[1]))
    return torch.hstack([means, vectors[[ids[-1] for ids in pieces], -64:], 3 * classes])
