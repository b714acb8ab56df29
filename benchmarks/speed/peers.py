"""A peer as a whole command: python -m benchmarks.speed.peers NAME [TABLE]

Without a table, it only loads its model.
"""

import csv
import sys
import tempfile
from functools import partial
from pathlib import Path

BERT, MINILM = "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"


def bert(precision, rows):
    """What a fine-tuned scorer costs. Sorting by length spares it nearly all padding."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BERT)
    model = AutoModelForSequenceClassification.from_pretrained(BERT, num_labels=1, dtype=precision)
    if not rows:
        return
    essays = tokenizer([row["text"] for row in rows], truncation=True, max_length=512).input_ids
    essays.sort(key=len)
    with torch.inference_mode():
        for start in range(0, len(essays), 4):
            model(**tokenizer.pad({"input_ids": essays[start : start + 4]}, return_tensors="pt"))


def minilm(rows):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(MINILM, device="cpu").encode([row["text"] for row in rows])


def setfit(rows):
    """Fits on the marked rows with SetFit's own defaults, each mark being a class."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(MINILM, device="cpu")
    if marked := [{"text": row["text"], "label": int(row["mark"])} for row in rows if row["mark"]]:
        with tempfile.TemporaryDirectory() as folder:
            settings = TrainingArguments(folder, report_to="none", save_strategy="no")
            Trainer(model, settings, Dataset.from_list(marked)).train()
            model.save_pretrained(folder)


PEERS = {
    "bert": partial(bert, "float32"),
    "bert-bf16": partial(bert, "bfloat16"),
    "minilm": minilm,
    "setfit": setfit,
}

if __name__ == "__main__":
    rows = []
    for table in sys.argv[2:]:
        with Path(table).open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    PEERS[sys.argv[1]](rows)
