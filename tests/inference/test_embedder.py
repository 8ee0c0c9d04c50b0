import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import environ

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from robotmem.config import load_settings
from robotmem.inference.catalog import ONNX, TOKENIZER, ModelError, locate, require_models
from robotmem.inference.embedder import Embedder


@pytest.fixture(scope="module")
def embedder(settings):
    return Embedder(settings)


@pytest.fixture
def copy(settings, tmp_path):
    return shutil.copytree(locate(settings, "embedder"), tmp_path / "copy")


def embedder_in(folder):
    return Embedder(load_settings(embedder={"model": str(folder)}))


def write_lookup_model(folder, inputs):
    """The shape of a usual export, with a vector for each token."""
    table = np.random.default_rng(1).normal(size=(30522, 8)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in inputs],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "tokens", 8])],
        [numpy_helper.from_array(table, "table")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), folder / ONNX)
    return table


def test_meaning_counts_for_more_than_shared_words(embedder):
    query = embedder.embed("My puppy is unwell")
    assert query @ embedder.embed("The dog had to see a vet") > 0.4
    assert query @ embedder.embed("My train is on time") < 0.2


@pytest.mark.parametrize(
    "text", ["", " \n", "\0", "🦕", "[PAD]", "a" * 32_000, "漢" * 32_000], ids=lambda t: repr(t[:5])
)
def test_any_text_gives_a_unit_vector(embedder, text):
    vector = embedder.embed(text)
    assert (vector.shape, vector.dtype) == ((embedder.dimensions,), np.float32)
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)


def test_a_long_text_is_cut_at_the_models_limit(embedder):
    assert np.array_equal(embedder.embed("sea " * 254), embedder.embed("sea " * 254 + "volcano " * 3000))
    assert not np.array_equal(embedder.embed("sea " * 254), embedder.embed("sea " * 253 + "volcano"))


def test_the_name_of_a_control_token_is_ordinary_text(embedder):
    assert np.array_equal(embedder.embed("one [SEP] two"), embedder.embed("one [ sep ] two"))


def test_threads_get_the_vectors_that_they_would_get_alone(embedder):
    texts = [f"I counted {n} geese{' and more' * (n % 5)}" for n in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(embedder.embed, texts)), [embedder.embed(text) for text in texts])


def test_the_fingerprint_follows_the_content_and_not_the_place(embedder, copy):
    assert embedder_in(copy).fingerprint == embedder.fingerprint
    content = bytearray((copy / ONNX).read_bytes())
    content[1_000_000] ^= 1
    (copy / ONNX).write_bytes(content)
    assert embedder_in(copy).fingerprint != embedder.fingerprint


def test_the_tokenizer_is_part_of_the_fingerprint(embedder, copy):
    (copy / TOKENIZER).write_text((copy / TOKENIZER).read_text().replace('"max_length": 256', '"max_length": 128'))
    assert embedder_in(copy).fingerprint != embedder.fingerprint


def test_a_users_own_export_is_mean_pooled(copy):
    table = write_lookup_model(copy, ["input_ids", "attention_mask", "token_type_ids"])
    expected = table[[101, 102]].mean(axis=0)
    assert embedder_in(copy).embed("") == pytest.approx(expected / np.linalg.norm(expected), abs=1e-6)


def test_a_model_that_wants_more_than_text_is_refused(copy):
    write_lookup_model(copy, ["input_ids", "pixel_values"])
    with pytest.raises(ModelError, match="pixel_values"):
        embedder_in(copy)


@pytest.mark.parametrize("name", [ONNX, TOKENIZER])
def test_a_damaged_file_names_the_repair(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:1000])
    with pytest.raises(ModelError, match="robotmem models pull"):
        embedder_in(copy)


def test_a_missing_model_names_the_command(tmp_path):
    with pytest.raises(ModelError, match="robotmem models pull"):
        require_models(load_settings(models_dir=tmp_path))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ModelError, match=r"all-MiniLM-L6-v2.*model\.onnx"):
        require_models(load_settings(embedder={"model": "SmolLM2-360M-Instruct"}))


def test_onnxruntime_leaves_no_device_id(settings, tmp_path):
    program = "import robotmem.config as c, robotmem.inference.embedder as e; e.Embedder(c.load_settings())"
    inherited = {name: value for name, value in environ.items() if not name.startswith(("ORT_", "XDG_"))}
    env = inherited | {"HOME": str(tmp_path), "ROBOTMEM_MODELS_DIR": str(settings.models_dir)}
    subprocess.run([sys.executable, "-c", program], env=env, check=True)
    assert not list(tmp_path.iterdir())
