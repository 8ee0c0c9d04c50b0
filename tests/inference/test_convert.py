"""The int8 graphs against a plain float BERT, written out here from its definition."""

import json
import math
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from robotmem.config import load_settings
from robotmem.inference.catalog import TOKENIZER, locate
from robotmem.inference.convert.bert import write_embedder, write_judge
from robotmem.inference.embedder import Embedder
from robotmem.inference.judge import Judge

WIDTH, HEADS, LAYERS, EPSILON = 64, 4, 2, 1e-12
TEXTS = ["Hi", "My kite got stuck in the oak.", "We baked bread, and then we walked along the canal until dark."]


def random_weights():
    random = np.random.default_rng(7)
    linear = {"pooler.dense": (WIDTH, WIDTH), "classifier": (1, WIDTH)}
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            linear[f"{layer}.attention.{part}"] = WIDTH, WIDTH
        linear |= {f"{layer}.intermediate.dense": (2 * WIDTH, WIDTH), f"{layer}.output.dense": (WIDTH, 2 * WIDTH)}
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
    tables = {"word": 30522, "position": 64, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH)) for name, n in tables.items()}
    weights |= {f"{name}.weight": random.normal(0, shape[1] ** -0.5, shape) for name, shape in linear.items()}
    weights |= {f"{name}.bias": random.normal(0, 0.3, shape[0]) for name, shape in linear.items()}
    weights |= {f"{name}.weight": random.normal(1, 0.2, WIDTH) for name in norms}
    weights |= {f"{name}.bias": random.normal(0, 0.2, WIDTH) for name in norms}
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


WEIGHTS = random_weights()


def linear(x, name):
    return x @ WEIGHTS[f"{name}.weight"].T + WEIGHTS[f"{name}.bias"]


def norm(x, name):
    standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + EPSILON)
    return standard * WEIGHTS[f"{name}.LayerNorm.weight"] + WEIGHTS[f"{name}.LayerNorm.bias"]


def attend(x, name):
    q, k, v = (linear(x, f"{name}.{p}").reshape(len(x), HEADS, -1).swapaxes(0, 1) for p in ("query", "key", "value"))
    odds = np.exp(q @ k.swapaxes(1, 2) / math.sqrt(WIDTH / HEADS))
    return (odds / odds.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(x.shape)


def reference_states(source, text):
    tokens = Tokenizer.from_file(str(source / TOKENIZER)).compile().encode(text)
    rows = {"word": tokens.ids, "position": range(len(tokens.ids)), "token_type": tokens.type_ids}
    x = norm(sum(WEIGHTS[f"embeddings.{name}_embeddings.weight"][list(at)] for name, at in rows.items()), "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        attended = linear(attend(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
        x = norm(x + attended, f"{layer}.attention.output")
        wide = linear(x, f"{layer}.intermediate.dense")
        gelu = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        x = norm(x + linear(gelu, f"{layer}.output.dense"), f"{layer}.output")
    return x


@pytest.fixture(scope="module")
def source(tmp_path_factory, settings):
    folder = tmp_path_factory.mktemp("source")
    config = {
        "hidden_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS,
        "layer_norm_eps": EPSILON,
        "max_position_embeddings": 64,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 32}')
    save_file(WEIGHTS, folder / "model.safetensors")
    shutil.copy(locate(settings, "embedder") / TOKENIZER, folder)
    return folder


def test_the_embedder_agrees_with_float_arithmetic(source, tmp_path):
    write_embedder(source, tmp_path)
    embedder = Embedder(load_settings(embedder={"model": str(tmp_path)}))
    for text in TEXTS:
        expected = reference_states(source, text).mean(axis=0)
        assert embedder.embed(text) @ expected / np.linalg.norm(expected) > 0.999


def test_the_judge_agrees_with_float_arithmetic(source, tmp_path):
    write_judge(source, tmp_path)
    scores = Judge(load_settings(llm={"judge": str(tmp_path)})).score("Where is the kite?", TEXTS)
    firsts = np.array([reference_states(source, ("Where is the kite?", text))[0] for text in TEXTS])
    assert scores == pytest.approx(linear(np.tanh(linear(firsts, "pooler.dense")), "classifier")[:, 0], abs=0.04)


def test_converting_again_gives_the_same_bytes(source, tmp_path):
    write_embedder(source, tmp_path)
    first = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    write_embedder(source, tmp_path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == first
