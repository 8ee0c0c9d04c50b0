// How a memory and a message look.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { badge, growingList, working } from "./widgets.js";
import { CHANNELS, KINDS, STATUSES, day, speaker, time } from "./words.js";

const PAGE = 40;

/** `dir` keeps right-to-left text from reordering what is around it. */
export const said = (text) => h("span", { class: "said", dir: "auto" }, text);

export const privateTag = (memory) => memory.private && h("span", { class: "tag" }, icon("lock"), "Private");

export function facts(memory) {
  const what = memory.kind === "turn" ? `${speaker(memory)} said` : KINDS[memory.kind].one;
  const status = STATUSES[memory.status];
  return h(
    "span",
    { class: "meta" },
    h("span", {}, `${what} · ${day(memory.at)}`),
    privateTag(memory),
    status && h("span", { class: "tag" }, status),
  );
}

/** A button if it can be opened. */
function holder(look, memory, open, ...children) {
  if (!open) return h("div", { class: look }, children);
  const onclick = working(() => open(memory.id));
  return h("button", { class: look, "aria-haspopup": "dialog", "data-key": memory.id, onclick }, children);
}

export function card(memory, open) {
  const body = h("span", { class: "body" }, said(memory.text), facts(memory));
  return holder(
    "card memory",
    memory,
    open,
    badge(KINDS[memory.kind].icon, memory.kind),
    body,
    open && icon("forward"),
  );
}

export function bubble(turn, open, withDay = true) {
  const when = withDay ? `${day(turn.at)}, ${time(turn.at)}` : time(turn.at);
  const about = h("span", {}, `${speaker(turn)} · ${when} · ${CHANNELS[turn.channel].how}`);
  return holder(
    `bubble ${turn.role}`,
    turn,
    open,
    said(turn.text),
    h("span", { class: "meta" }, about, privateTag(turn)),
  );
}

export const listOf = (look, items) =>
  h(
    "ul",
    { class: look },
    items.map((item) => h("li", {}, item)),
  );

/** A growing list of whatever `browse` finds. */
export function browsed(state, look, filters, draw) {
  const load = async (offset = 0) => {
    const { memories, total } = await ask("browse", { ...filters, offset, limit: PAGE });
    return { items: memories, next: offset + PAGE < total ? offset + PAGE : null };
  };
  return growingList(state, look, load, draw);
}
