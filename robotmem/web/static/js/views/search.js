// Search. The words stay out of the address, and so out of the browser's history.

import { ask } from "../api.js";
import { card, listOf } from "../cards.js";
import { h } from "../dom.js";
import { openMemory } from "../memory.js";
import { refresh } from "../screen.js";
import { empty, heading, searchBox, section } from "../widgets.js";

const MOST_RESULTS = 30;

export async function search(state) {
  const find = (query) => {
    state.query = query;
    refresh();
  };
  return [
    heading("Search", "Look through memories and conversations."),
    searchBox("A name, a place, anything", state.query, find),
    state.query ? await results(state.query) : empty("What are you looking for?", "You don’t need the exact words."),
  ];
}

async function results(query) {
  const { memories } = await ask("search", { query, limit: MOST_RESULTS });
  if (!memories.length) return h("div", { role: "status" }, empty("Nothing found", "Try some other words."));
  return section(
    "Closest matches",
    h("p", { class: "quiet", role: "status" }, "The best come first. The last ones may have little to do with it."),
    listOf("cards", memories.map((memory) => card(memory, openMemory))),
  );
}
