"""Dong and Zhang's baselines: three linear models on EASE's features."""

from anchormark.extras import require

require("papers", "Each of the methods blrr, svr and ml-rho", "nltk", "sklearn", "textblob")
