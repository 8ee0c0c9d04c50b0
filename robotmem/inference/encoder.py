"""Runs a text through an ONNX model and its tokenizer."""

import os
from pathlib import Path

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from robotmem.inference.catalog import ONNX, TOKENIZER, ModelError

USUAL_MAX_TOKENS = 512
# The inputs that exported text models take, and the tokenizer's names for them.
INPUTS = {"input_ids": "ids", "token_type_ids": "type_ids", "attention_mask": "attention_mask"}


class Encoder:
    """Thread-safe. One unpadded text a run: with int8 arithmetic, a batch's other texts would change the result."""

    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(folder / ONNX, options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            tokenizer.padding = None
            tokenizer.truncation = tokenizer.truncation or Truncation(max_length=USUAL_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # noqa: BLE001 (neither library's errors have a narrower base)
            raise ModelError(
                f"cannot load the model in {folder} (`robotmem models pull` repairs the manifest's models): {error}"
            ) from None
        names = [node.name for node in self._session.get_inputs()]
        if unknown := set(names) - set(INPUTS):
            raise ModelError(f"the model in {folder} takes inputs that a text does not give: {sorted(unknown)}")
        self._inputs = [(name, INPUTS[name]) for name in names]
        self._outputs = [self._session.get_outputs()[0].name]

    def run(self, text: str | tuple[str, str]) -> NDArray[np.float32]:
        # With encode_special_tokens, a "[SEP]" that someone says is spelled out like any other word.
        tokens = self._tokenizer.encode(text, encode_special_tokens=True)
        feed = {name: np.array([getattr(tokens, field)], dtype=np.int64) for name, field in self._inputs}
        output: NDArray[np.float32] = self._session.run(self._outputs, feed)[0][0]
        return output
