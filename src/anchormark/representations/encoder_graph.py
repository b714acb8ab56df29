"""Builds an int8 ONNX graph of a BERT-shaped encoder's first layers from its safetensors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

# Without VNNI, x86 adds two 8-bit products in 16 bits and saturates. Weights of 7 bits cannot
# reach that limit, so every CPU does the same integer arithmetic.
LARGEST_WEIGHT = 63


class _Graph:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text("utf-8"))
        self.file: Any = safe_open(folder / "model.safetensors", "np")
        self.stored: list[str] = self.file.keys()  # type: ignore[no-untyped-call]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        # The first BERT checkpoints call a layer norm's weight and bias gamma and beta.
        older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        key = next(key for key in self.stored if key.endswith((name, older)))
        return np.asarray(self.file.get_tensor(key), dtype=np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        domain, _, operator = operator.rpartition(".")
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def dense(self, values: str, name: str) -> str:
        matrix = self.weight(f"{name}.weight").T
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / LARGEST_WEIGHT
        return self.node(
            "com.microsoft.DynamicQuantizeMatMul",
            values,
            self.constant(np.rint(matrix / scale).astype(np.int8)),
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
        words = self.node("Cast", self.node("Gather", table, "tokens"), to=TensorProto.FLOAT)
        positions = self.node("Gather", self.constant(places), "positions")
        return self.add_and_normalise(words, positions, "embeddings")

    def layer(self, states: str, context: str, bias: str, number: int) -> str:
        """The next `states`, once they have attended to `context`."""
        name = f"layer.{number}"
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
        states = self.add_and_normalise(attended, states, f"{name}.attention.output")
        neurons = self.node("com.microsoft.Gelu", self.dense(states, f"{name}.intermediate.dense"))
        output = self.dense(neurons, f"{name}.output.dense")
        return self.add_and_normalise(output, states, f"{name}.output")


def build_graph(folder: Path, layers: tuple[int, ...], destination: Path) -> None:
    """Write a graph whose outputs are the kept tokens' states after each of `layers`."""
    graph = _Graph(folder)
    everything = graph.embeddings()
    states = [graph.node("Gather", everything, "kept", axis=1)]
    states.append(graph.layer(states[0], everything, "attention_bias", 0))
    among_kept = graph.node("Gather", "attention_bias", "kept", axis=3)
    for number in range(1, max(layers)):
        states.append(graph.layer(states[-1], states[-1], among_kept, number))
    declare = helper.make_tensor_value_info
    inputs = [
        declare("tokens", TensorProto.INT64, [1, "length"]),
        declare("positions", TensorProto.INT64, [1, "length"]),
        declare("kept", TensorProto.INT64, ["kept"]),
        declare("attention_bias", TensorProto.FLOAT, [1, 1, "kept", "length"]),
    ]
    outputs = [declare(states[layer], TensorProto.FLOAT, None) for layer in layers]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    onnx.save(model, destination, save_as_external_data=True, location="weights")
