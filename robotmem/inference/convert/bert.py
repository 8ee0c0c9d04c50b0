"""Writes a BERT as an int8 ONNX graph of onnxruntime's fused operators.

The graph takes one unpadded text, so it needs no attention mask and no batch arithmetic.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from robotmem.inference.catalog import ONNX, TOKENIZER

FUSED = "com.microsoft"
# Seven bits: x86 processors without VNNI sum pairs of products in 16 bits, which eight-bit weights overflow.
WEIGHT_PEAK = 63
EMBEDDING_PEAK = 127

Floats = NDArray[np.float32]


def write_embedder(source: Path, target: Path) -> None:
    """The output is the mean of the tokens' states."""
    bert = _Bert(source)
    states = bert.encode(typed=False)
    bert.save(target, bert.node("ReduceMean", states, axes=[1], keepdims=0), bert.config["hidden_size"])
    _write_tokenizer(source, target, _json(source / "sentence_bert_config.json")["max_seq_length"])


def write_judge(source: Path, target: Path) -> None:
    """The output is one logit, read off the first token."""
    bert = _Bert(source)
    first = bert.node("Gather", bert.encode(typed=True), bert.constant(np.array(0)), axis=1)
    pooled = bert.node("Tanh", bert.exact_linear(first, "pooler.dense"))
    bert.save(target, bert.exact_linear(pooled, "classifier"), 1)
    _write_tokenizer(source, target, bert.config["max_position_embeddings"])


def _json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _write_tokenizer(source: Path, target: Path, max_tokens: int) -> None:
    truncation = {"max_length": max_tokens, "strategy": "LongestFirst", "stride": 0}
    tokenizer = _json(source / TOKENIZER) | {"truncation": truncation, "padding": None}
    (target / TOKENIZER).write_text(json.dumps(tokenizer), encoding="utf-8")


def _quantise(rows: Floats, peak: int) -> tuple[NDArray[np.int8], Floats]:
    """Each row gets its own scale."""
    scales = np.maximum(np.abs(rows).max(axis=1), np.float32(1e-12)) / np.float32(peak)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Bert:
    def __init__(self, source: Path) -> None:
        self.config = _json(source / "config.json")
        tensors = load_file(source / "model.safetensors")
        self._weights = {name.removeprefix("bert."): tensor for name, tensor in tensors.items()}
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[TensorProto] = []
        self._nodes: list[onnx.NodeProto] = []

    def encode(self, *, typed: bool) -> str:
        states = self._embed(typed)
        for layer in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            attended = self._linear(self._attend(states, f"{name}.attention.self"), f"{name}.attention.output.dense")
            states = self._add_and_norm(attended, states, f"{name}.attention.output.LayerNorm")
            widened = self.node("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=FUSED)
            states = self._add_and_norm(
                self._linear(widened, f"{name}.output.dense"), states, f"{name}.output.LayerNorm"
            )
        return states

    def exact_linear(self, rows: str, name: str) -> str:
        return self.node("Gemm", rows, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def save(self, folder: Path, output: str, width: int) -> None:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, width])]
        graph = helper.make_graph(self._nodes, "bert", self._inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=8), folder / ONNX)

    def _input(self, name: str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]))
        return name

    def _weight(self, name: str) -> str:
        return self.constant(self._weights[name])

    def _embed(self, typed: bool) -> str:
        ids = self._input("input_ids")
        table, scales = _quantise(self._weights["embeddings.word_embeddings.weight"], EMBEDDING_PEAK)
        codes = self.node("Cast", self.node("Gather", self.constant(table), ids), to=TensorProto.FLOAT)
        words = self.node("Mul", codes, self.node("Gather", self.constant(scales[:, None]), ids))

        types = self._weights["embeddings.token_type_embeddings.weight"]
        positions = self._weights["embeddings.position_embeddings.weight"][None]
        if typed:
            words = self.node("Add", words, self.node("Gather", self.constant(types), self._input("token_type_ids")))
        else:
            positions = positions + types[0]
        start, end, axis = self.constant(np.array([0])), self.node("Shape", ids, start=1), self.constant(np.array([1]))
        places = self.node("Slice", self.constant(positions), start, end, axis)
        return self._add_and_norm(words, places, "embeddings.LayerNorm")

    def _attend(self, states: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        weight, scales = _quantise(np.concatenate([self._weights[f"{part}.weight"] for part in parts]), WEIGHT_PEAK)
        bias = np.concatenate([self._weights[f"{part}.bias"] for part in parts])
        codes, scale, zero = (f"{states}_{part}" for part in ("codes", "scale", "zero"))
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [states], [codes, scale, zero]))
        inputs = codes, self.constant(weight.T), self.constant(bias), scale, self.constant(scales), "", zero
        return self.node("QAttention", *inputs, num_heads=self.config["num_attention_heads"], domain=FUSED)

    def _linear(self, states: str, name: str) -> str:
        weight, scales = _quantise(self._weights[f"{name}.weight"], WEIGHT_PEAK)
        inputs = states, self.constant(weight.T), self.constant(scales), "", self._weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def _add_and_norm(self, states: str, skipped: str, name: str) -> str:
        """Two operators, because the fused SkipLayerNormalization takes three times as long on a processor."""
        inputs = self.node("Add", states, skipped), self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self.node("LayerNormalization", *inputs, epsilon=self.config["layer_norm_eps"])
