"""Writes a SmolLM2 model as a Q8_0 GGUF file."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the weights' type, bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from robotmem.inference.catalog import GGUF, TOKENIZER

QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def write_llm(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target / GGUF, "llama")
    _add_shape(writer, config)
    _add_vocabulary(writer, source)
    _add_weights(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / TOKENIZER).read_bytes())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    control = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_weights(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(source / "model.safetensors", framework="numpy") as tensors:
        for name in sorted(tensors.keys()):
            weight = tensors.get_tensor(name).astype(np.float32)
            if heads := rotated.get(name.split(".")[-2]):
                weight = _interleave_halves(weight, heads)
            new_name = names.get_name(name, try_suffixes=(".weight",))
            assert new_name is not None
            if weight.ndim == 1:
                writer.add_tensor(new_name, weight)
            else:
                writer.add_tensor(new_name, gguf.quantize(weight, QUANTISATION), raw_dtype=QUANTISATION)


def _interleave_halves(weight: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The published weights rotate each head's first half with its second; llama.cpp rotates neighbours."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
