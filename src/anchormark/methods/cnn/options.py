"""The CNN's options."""

from dataclasses import dataclass

from anchormark.methods.requirements import Options, choice, number, switch, whole


@dataclass(frozen=True)
class CnnOptions(Options):
    # Table 3.
    embedding_size: int = whole(100)
    word_window: int = whole(5, most=50)
    sentence_window: int = whole(3, most=50)
    word_filters: int = whole(50)
    sentence_filters: int = whole(50)
    hidden_size: int = whole(50)
    dropout: float = number(0.5, 0, 0.95)
    batch_size: int = whole(4)
    learning_rate: float = number(0.01, 1e-6, 1)
    # The paper is silent on these.
    average: str = choice("padded", "exact")
    vocabulary: int = whole(4000, most=200_000)
    sentence_length: int = whole(50)
    epochs: int = whole(50)
    patience: int = whole(3)
    stretch: bool = switch(True)
    adaptation: str = choice("fine-tune", "pool")
    fine_tuning_epochs: int = whole(10)
    fine_tuning_rate: float = number(0.003, 1e-6, 1)
