"""A peer as a whole command: python -m benchmarks.speed.peers NAME TABLE"""

import csv
import sys
from functools import partial
from pathlib import Path

BERT, MINILM = "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"


def bert(precision, rows):
    """What a fine-tuned scorer costs. Sorting by length spares it nearly all padding."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BERT)
    model = AutoModelForSequenceClassification.from_pretrained(BERT, num_labels=1, dtype=precision)
    essays = tokenizer([row["text"] for row in rows], truncation=True, max_length=512).input_ids
    essays.sort(key=len)
    with torch.inference_mode():
        for start in range(0, len(essays), 4):
            model(**tokenizer.pad({"input_ids": essays[start : start + 4]}, return_tensors="pt"))


def minilm(rows):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(MINILM, device="cpu").encode([row["text"] for row in rows])


PEERS = {"bert": partial(bert, "float32"), "bert-bf16": partial(bert, "bfloat16"), "minilm": minilm}

if __name__ == "__main__":
    with Path(sys.argv[2]).open(encoding="utf-8", newline="") as file:
        PEERS[sys.argv[1]](list(csv.DictReader(file)))
