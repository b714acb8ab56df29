"""Ways of choosing which essays are marked. Each gives row numbers out of those on offer."""

import numpy as np


def everything(offered, positions, random):
    return offered


def at_random(count):
    return lambda offered, positions, random: random.permutation(offered)[:count]


def one_per_level(offered, positions, random):
    shuffled = random.permutation(offered)
    return shuffled[np.unique(positions[shuffled], return_index=True)[1]]


def exemplars(offered, positions, random):
    """Three essays at each of up to six marks, spread evenly over the scale's used part."""
    shuffled, levels = random.permutation(offered), np.unique(positions[offered])
    chosen = np.unique(levels[np.linspace(0, len(levels) - 1, 6).round().astype(int)])
    return np.concatenate([shuffled[positions[shuffled] == level][:3] for level in chosen])
