// What the robot knows about the person.

import { ask, session } from "../api.js";
import { browsed, card, listOf, privateTag, said } from "../cards.js";
import { h } from "../dom.js";
import { openMemory } from "../memory.js";
import { badge, chips, empty, heading, row, section, working } from "../widgets.js";
import { KINDS, capital, count, sum } from "../words.js";

const FILTERS = {
  all: { statuses: ["active"] },
  private: { statuses: ["active"], private: true },
  past: { statuses: ["superseded", "expired"] },
};

export async function about(state) {
  state.show ??= "all";
  const filters = FILTERS[state.show] ?? { ...FILTERS.all, kinds: [state.show] };
  const [stats, list] = await Promise.all([
    ask("stats"),
    browsed(state, "cards", filters, (memory) => card(memory, openMemory)),
  ]);
  const { active = 0, pending = 0 } = stats.by_status;
  const messages = sum(stats.by_channel);
  const basics = await basicsOf(stats);
  const anything = sum(stats.by_status) > pending;
  return [
    heading(
      `What the robot knows about ${session.person.name ?? "you"}`,
      active + messages > 0 && `${count(active, "memory", "memories")} and ${count(messages, "message")}`,
    ),
    pending > 0 && waitingNotice(pending),
    basics.length > 0 && section("The basics", listOf("tiles", basics.map(tile))),
    anything
      ? section(
          "Memories",
          chips("Show", state, "show", choices(stats, state.show)),
          list ?? h("p", { class: "quiet" }, "There are none of these."),
        )
      : nothingYet(messages),
  ];
}

/** The core facts, like with like, each marked if it is private. */
async function basicsOf({ core_facts, private: anyPrivate }) {
  const facts = core_facts.filter(({ id }) => id !== "profile").sort((a, b) => a.key.localeCompare(b.key));
  if (!anyPrivate || !facts.length) return facts;
  const { memories } = await ask("browse", { ids: facts.map(({ id }) => id), private: true, limit: facts.length });
  return facts.map((fact) => ({ ...fact, private: memories.some(({ id }) => id === fact.id) }));
}

function choices({ by_kind, by_status, private: hidden }, chosen) {
  const counted = [
    ...Object.entries(KINDS).map(([kind, { many }]) => [kind, many, by_kind[kind]]),
    ["private", "Private", hidden],
    ["past", "Out of date", by_status.superseded || by_status.expired],
  ];
  return [["all", "All"], ...counted.filter(([value, , any]) => any || value === chosen)];
}

const tile = ({ id, key, value, ...fact }) =>
  h(
    "button",
    { class: "card tile", "aria-haspopup": "dialog", "data-key": `fact:${id}`, onclick: working(() => openMemory(id)) },
    h("span", { class: "meta" }, capital(key), privateTag(fact)),
    said(capital(value)),
  );

function waitingNotice(pending) {
  const look = h("a", { class: "button primary", href: "#/waiting" }, "Take a look");
  const title = `${count(pending, "new fact is", "new facts are")} waiting`;
  return h(
    "div",
    { class: "notice" },
    row(badge("wait", "episodic"), title, "Say which ones the robot may keep.", look),
  );
}

function nothingYet(messages) {
  if (messages) {
    const days = h("a", { class: "button", href: "#/days" }, "See what was said");
    return empty(
      "No memories just now",
      "The robot has your conversations. What it learns from them will show up here.",
      days,
    );
  }
  if (session.person.consent)
    return empty("Nothing here yet", "Go and have a chat! What the robot learns will show up here.");
  return empty("Nothing is kept", "The robot remembers nothing until you say that it may.");
}
