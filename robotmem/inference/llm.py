"""The small language model. Only the worker process imports this."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from robotmem.config import Settings
from robotmem.inference.catalog import ModelError, locate
from robotmem.inference.chat import ChatFormat
from robotmem.inference.jobs import Choose, Generate, Prompt, WorkerError

# Urgent work waits for at most this many tokens of another job.
STEP_TOKENS = 32
CACHED_PROMPTS = 8
SEQUENCE = 0


@dataclass
class _Opening:
    """A prompt's tokens, and the model's state after the first `read` of them."""

    tokens: list[int]
    closing: list[int]
    read: int = 0
    state: ctypes.Array[ctypes.c_uint8] | None = None


class Llm:
    """`checkpoint` is called between steps, and abandons the job by raising."""

    def __init__(self, settings: Settings, checkpoint: Callable[[], None]) -> None:
        file = locate(settings, "llm")
        try:
            self._model = llama_cpp.Llama(
                str(file),
                n_ctx=settings.llm.context_tokens,
                n_batch=STEP_TOKENS,
                n_threads=settings.llm.threads,
                n_threads_batch=settings.llm.threads,
                n_gpu_layers=settings.llm.gpu_layers,
                # Where llama.cpp rearranges weights for the processor, a mapped file would hold them twice.
                use_mmap=False,
                verbose=False,
            )
        except ValueError:
            raise ModelError(f"llama.cpp cannot load {file}") from None
        self._checkpoint = checkpoint
        self._context = self._model.ctx
        self._memory = llama_cpp.llama_get_memory(self._context)
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._model.model)
        self._chat = ChatFormat(self._model)
        self._opening = lru_cache(CACHED_PROMPTS)(lambda prompt: _Opening(*self._chat.frame(prompt)))

    def generate(self, job: Generate) -> str:
        self._read(job.prompt, job.text, reserve=job.max_tokens)
        answer: list[int] = []
        while len(answer) < job.max_tokens:
            if answer:
                self._feed(answer[-1:])
            token = int(self._logits().argmax())
            if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                break
            answer.append(token)
        return self._model.detokenize(answer).decode(errors="ignore").strip()

    def choose(self, job: Choose) -> list[float]:
        firsts = [token for option in job.options for token in self._chat.words(option)[:1]]
        if not firsts or len(set(firsts)) != len(job.options):
            raise WorkerError("each option must begin with a token of its own")
        self._read(job.prompt, job.text, reserve=0)
        logits = self._logits()[firsts].astype(np.float64)
        odds = np.exp(logits - logits.max())
        return [float(share) for share in odds / odds.sum()]

    def forget(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, True)

    def _read(self, prompt: Prompt, text: str, reserve: int) -> None:
        opening = self._opening(prompt)
        room = self._model.n_ctx() - len(opening.tokens) - len(opening.closing) - reserve
        if room <= 0:
            raise WorkerError("the prompt and its answer do not fit in llm.context_tokens")
        self._resume(opening)
        self._feed(self._chat.words(text)[:room] + opening.closing)

    def _resume(self, opening: _Opening) -> None:
        """Leaves the model just after the opening. Progress is kept, so that interruptions cannot starve a prompt."""
        llama_cpp.llama_memory_clear(self._memory, False)
        state = opening.state
        if state and not llama_cpp.llama_state_seq_set_data(self._context, state, len(state), SEQUENCE):
            raise WorkerError("llama.cpp could not restore a prompt's state")
        start = opening.read
        try:
            while step := opening.tokens[opening.read : opening.read + STEP_TOKENS]:
                self._feed(step)
                opening.read += len(step)
        finally:
            if opening.read > start:
                opening.state = self._state()

    def _state(self) -> ctypes.Array[ctypes.c_uint8]:
        size: int = llama_cpp.llama_state_seq_get_size(self._context, SEQUENCE)
        state = (ctypes.c_uint8 * size)()
        llama_cpp.llama_state_seq_get_data(self._context, state, size, SEQUENCE)
        return state

    def _feed(self, tokens: list[int]) -> None:
        for start in range(0, len(tokens), STEP_TOKENS):
            self._checkpoint()
            step = tokens[start : start + STEP_TOKENS]
            array = (llama_cpp.llama_token * len(step))(*step)
            if code := llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(array, len(step))):
                raise WorkerError(f"llama.cpp failed to decode (code {code})")

    def _logits(self) -> NDArray[np.float32]:
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context, -1), (self._model.n_vocab(),))
