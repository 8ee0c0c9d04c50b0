// Search. The words stay out of the address, and so out of the browser's history.

import { ask } from "../api.js";
import { card } from "../cards.js";
import { h } from "../dom.js";
import { openMemory } from "../memory.js";
import { refresh } from "../screen.js";
import { empty, growingList, heading, searchBox, section } from "../widgets.js";
import { KINDS } from "../words.js";

const MOST_RESULTS = 50;
const FIRST_PAGE = 4;
const PAGE = 12;

export async function search(state) {
  const find = (query) => {
    Object.assign(state, { query, memories: {}, turns: {} });
    refresh();
  };
  return [
    heading("Search", "Look through memories and conversations."),
    searchBox("A name, a place, anything", state.query, find),
    state.query ? await results(state) : empty("What are you looking for?", "You don’t need the exact words."),
  ];
}

async function results(state) {
  const [memories, turns] = await Promise.all([
    closest(
      state.memories,
      state.query,
      Object.keys(KINDS).filter((kind) => kind !== "turn"),
    ),
    closest(state.turns, state.query, ["turn"]),
  ]);
  if (!memories && !turns) return h("div", { role: "status" }, empty("Nothing found", "Try some other words."));
  return [
    h("p", { class: "quiet", role: "status" }, "These come closest, even if they aren’t very close."),
    memories && section("Memories", memories),
    turns && section("What was said", turns),
  ];
}

/** The ranking has no floor, so only its head is shown at first. */
async function closest(state, query, kinds) {
  const { memories } = await ask("search", { query, kinds, limit: MOST_RESULTS });
  const load = (first = 0) => {
    const end = first + (first ? PAGE : FIRST_PAGE);
    return { items: memories.slice(first, end), next: end < memories.length ? end : null };
  };
  return growingList(state, "cards", load, (memory) => card(memory, openMemory));
}
