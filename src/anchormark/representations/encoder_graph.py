"""Builds an int8 ONNX graph of a BERT-shaped encoder's first layers from its safetensors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.onnx_file import TYPES, Node, Value, write_model

# Without VNNI, x86 adds two 8-bit products in 16 bits and saturates. Weights of 7 bits cannot
# reach that limit, so every CPU does the same integer arithmetic.
LARGEST_WEIGHT = 63


def quantised(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and what to multiply each column by."""
    scale = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / LARGEST_WEIGHT
    return np.rint(matrix / scale).astype(np.int8), scale


class _Graph:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text("utf-8"))
        self.file: Any = safe_open(folder / "model.safetensors", "np")
        self.stored: list[str] = self.file.keys()  # type: ignore[no-untyped-call]
        self.nodes: list[Node] = []
        self.constants: dict[str, NDArray[Any]] = {}

    def weight(self, name: str) -> NDArray[np.float32]:
        # The first BERT checkpoints call a layer norm's weight and bias gamma and beta.
        older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        key = next(key for key in self.stored if key.endswith((name, older)))
        return np.asarray(self.file.get_tensor(key), dtype=np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        self.constants[name := f"c{len(self.constants)}"] = value
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        domain, _, operator = operator.rpartition(".")
        output = f"n{len(self.nodes)}"
        self.nodes.append(Node(domain, operator, inputs, output, attributes))
        return output

    def dense(self, values: str, name: str) -> str:
        whole, scale = quantised(self.weight(f"{name}.weight").T)
        return self.node(
            "com.microsoft.DynamicQuantizeMatMul",
            values,
            self.constant(whole),
            self.constant(scale),
            "",
            self.constant(self.weight(f"{name}.bias")),
        )

    def add_and_normalise(self, values: str, residual: str, name: str) -> str:
        return self.node(
            "LayerNormalization",
            self.node("Add", values, residual),
            self.constant(self.weight(f"{name}.LayerNorm.weight")),
            self.constant(self.weight(f"{name}.LayerNorm.bias")),
            epsilon=self.config["layer_norm_eps"],
        )

    def embeddings(self) -> str:
        places = self.weight("position_embeddings.weight")
        if "roberta" in self.config["model_type"]:
            places = places[self.config["pad_token_id"] + 1 :]
        places = places + self.weight("token_type_embeddings.weight")[0]
        table = self.constant(self.weight("word_embeddings.weight").astype(np.float16))
        words = self.node("Cast", self.node("Gather", table, "tokens"), to=TYPES["float32"])
        positions = self.node("Gather", self.constant(places), "positions")
        return self.add_and_normalise(words, positions, "embeddings")

    def attend(self, states: str, context: str, bias: str, name: str) -> str:
        query, key, value = (
            self.dense(source, f"{name}.attention.self.{part}")
            for source, part in ((states, "query"), (context, "key"), (context, "value"))
        )
        mixed = self.node(
            "com.microsoft.MultiHeadAttention",
            *(query, key, value, "", "", bias),
            num_heads=self.config["num_attention_heads"],
        )
        attended = self.dense(mixed, f"{name}.attention.output.dense")
        return self.add_and_normalise(attended, states, f"{name}.attention.output")

    def neurons(self, states: str, name: str) -> str:
        return self.node("com.microsoft.Gelu", self.dense(states, f"{name}.intermediate.dense"))

    def feed_forward(self, states: str, name: str) -> str:
        output = self.dense(self.neurons(states, name), f"{name}.output.dense")
        return self.add_and_normalise(output, states, f"{name}.output")

    def unnormalised_feed_forward(self, states: str, name: str) -> str:
        """In full precision, as the models that call for it were fitted."""
        matrix, bias = (self.weight(f"{name}.output.dense.{part}") for part in ("weight", "bias"))
        output = self.node("MatMul", self.neurons(states, name), self.constant(matrix.T))
        return self.node("Sum", output, self.constant(bias), states)


def build_graph(folder: Path, spec: EncoderSpec, destination: Path) -> None:
    """Write a graph whose outputs are the kept tokens' states after each of the spec's layers."""
    graph = _Graph(folder)
    context, bias = graph.embeddings(), "attention_bias"
    states, among_kept = (
        graph.node("Gather", context, "kept", axis=1),
        graph.node("Gather", bias, "kept", axis=3),
    )
    after = {}
    for layer in range(1, max(spec.layers) + 1):
        name = f"layer.{layer - 1}"
        early = spec.pools_early and layer == max(spec.layers)
        feed_forward = graph.unnormalised_feed_forward if early else graph.feed_forward
        states = after[layer] = feed_forward(graph.attend(states, context, bias, name), name)
        context, bias = states, among_kept
    inputs = [
        Value("tokens", "int64", [1, "length"]),
        Value("positions", "int64", [1, "length"]),
        Value("kept", "int64", ["kept"]),
        Value("attention_bias", "float32", [1, 1, "kept", "length"]),
    ]
    outputs = [Value(after[layer], "float32") for layer in spec.layers]
    versions = {"": 17, "com.microsoft": 1}
    write_model(destination, graph.nodes, graph.constants, inputs, outputs, versions)
