// One memory up close: why it is remembered, and changing, hiding or forgetting it.

import { ask } from "./api.js";
import { bubble, card, facts, listOf, said } from "./cards.js";
import { h } from "./dom.js";
import { refresh } from "./screen.js";
import { closeSheet, showSheet, tell } from "./sheet.js";
import { button, buttons, confirmErasing, toggle, working } from "./widgets.js";
import { KINDS, count, number } from "./words.js";

const MOST_PREVIEWED = 500;
const LONGEST_TEXT = 32000;
const ORIGINS = {
  learned: "The robot learned it from these words.",
  edited: "The robot learned it from these words, and then someone reworded it.",
  explicit: "The robot was asked to remember this, word for word.",
};

export async function openMemory(id) {
  const { memory, turns, learned } = await ask("sources", { memory: id });
  const markPrivate = async (on) => {
    const edited = await ask("edit", { memory: id, private: on });
    await showChanged(id, edited.memory.private ? "This is private now." : "This is no longer private.");
    document.querySelector("dialog [role=switch]").focus();
  };
  showSheet(
    memory.kind === "turn" ? "A message" : "A memory",
    h("div", { class: "statement" }, said(memory.text), facts(memory)),
    memory.kind === "turn" ? whatWasLearned(learned) : why(memory, turns),
    toggle("Private", "The robot won’t bring it up when it knows that others are around.", memory.private, markPrivate),
    buttons(
      memory.status === "pending" && button("Keep it", () => approve([id]), { look: "primary", symbol: "check" }),
      button("Change", () => reword(memory), { symbol: "pencil" }),
      button("Forget", () => previewForgetting(memory), { look: "danger", symbol: "trash" }),
    ),
  );
}

function why(memory, turns) {
  const origin =
    turns.length || memory.origin === "explicit"
      ? ORIGINS[memory.origin]
      : "The words that it came from are not on this robot.";
  const shown = new Set(turns.map(({ id }) => id));
  const unshown = memory.sources.filter((id) => id !== memory.id && !shown.has(id)).length;
  return [
    h("h3", {}, "Why do you remember this?"),
    h("p", { class: "quiet" }, origin),
    turns.length > 0 &&
      listOf(
        "talk",
        turns.map((turn) => bubble(turn)),
      ),
    unshown > 0 && h("p", { class: "quiet" }, `And from ${count(unshown, "more message")}.`),
  ];
}

const whatWasLearned = (learned) =>
  learned.length > 0 && [
    h("h3", {}, "What the robot learned from it"),
    listOf(
      "cards",
      learned.map((memory) => card(memory, openMemory)),
    ),
  ];

async function showChanged(id, message) {
  refresh();
  await openMemory(id);
  tell(message);
}

function finish(message) {
  closeSheet();
  refresh();
  tell(message);
}

export async function approve(ids) {
  const { approved } = await ask("approve", { ids });
  finish(`Kept ${count(approved, "fact")}.`);
}

function reword(memory) {
  const field = h("textarea", { id: "wording", rows: 4, maxlength: LONGEST_TEXT, dir: "auto" }, memory.text);
  const save = async () => {
    if (!field.value.trim()) return tell("Write something first. To remove it, go back and choose Forget.");
    await ask("edit", { memory: memory.id, text: field.value.trim() });
    await showChanged(memory.id, "Saved.");
  };
  showSheet(
    "Change the words",
    h(
      "form",
      { onsubmit: working(save) },
      h("label", { for: "wording" }, "What should the robot remember instead?"),
      field,
      buttons(
        button("Back", () => openMemory(memory.id)),
        h("button", { class: "button primary" }, "Save"),
      ),
    ),
  );
  field.focus();
}

export async function previewForgetting(memory) {
  const { erased } = await ask("forget", { ids: [memory.id], dry_run: true });
  const others = erased.filter((id) => id !== memory.id);
  const { memories } = await ask("browse", {
    ids: others.slice(0, MOST_PREVIEWED),
    kinds: Object.keys(KINDS),
    ascending: true,
    limit: MOST_PREVIEWED,
  });
  const forget = async () => {
    const reply = await ask("forget", { ids: [memory.id] });
    finish(
      reply.erased.length > 1 ? `Forgotten, with ${count(reply.erased.length - 1, "other thing")}.` : "Forgotten.",
    );
  };
  showSheet(
    "Forget this?",
    card(memory),
    others.length > 0 && [
      h("h3", {}, others.length === 1 ? "This goes with it" : `These ${number(others.length)} go with it`),
      h("p", { class: "quiet" }, "That way the robot can’t learn it again from old conversations."),
      listOf(
        "cards",
        memories.map((other) => card(other)),
      ),
      others.length > memories.length &&
        h("p", { class: "quiet" }, `And ${number(others.length - memories.length)} more.`),
    ],
    h("p", {}, "This can’t be undone."),
    confirmErasing("Forget for good", forget),
  );
}
