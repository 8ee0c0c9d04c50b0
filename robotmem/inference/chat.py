"""Lays a prompt out in a model's own chat format."""

from typing import Any

from jinja2 import TemplateError
from llama_cpp import Llama
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from robotmem.inference.jobs import Prompt

# Stands in for people's text, which never passes through the template.
_GAP = "\ue000"


class ChatFormat:
    def __init__(self, model: Llama) -> None:
        self._model = model
        self._render = Jinja2ChatFormatter(
            model.metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE),
            eos_token=self._spelling(model.token_eos()),
            bos_token=self._spelling(model.token_bos()),
        )

    def frame(self, prompt: Prompt) -> tuple[list[int], list[int]]:
        """The tokens that go before and after the text."""
        before, after = self._laid_out(prompt).rsplit(_GAP, 1)
        opening = self._model.tokenize(before.encode(), add_bos=True, special=True)
        if opening[:2] == [self._model.token_bos()] * 2:  # the template and the tokenizer each added one
            del opening[0]
        return opening, self._model.tokenize(after.encode(), add_bos=False, special=True)

    def words(self, text: str) -> list[int]:
        """Whatever looks like a control token is spelled out."""
        return self._model.tokenize(text.encode(errors="replace"), add_bos=False, special=False)

    def _laid_out(self, prompt: Prompt) -> str:
        texts = [*(text for example in prompt.examples for text in example), _GAP]
        turns: list[Any] = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
        try:
            return self._chat([{"role": "system", "content": prompt.instruction}, *turns])
        except (TemplateError, ValueError):  # some formats have no system role
            turns[0]["content"] = f"{prompt.instruction}\n\n{texts[0]}"
            return self._chat(turns)

    def _chat(self, messages: list[Any]) -> str:
        return self._render(messages=messages, enable_thinking=False).prompt

    def _spelling(self, token: int) -> str:
        return self._model.detokenize([token], special=True).decode() if token >= 0 else ""
