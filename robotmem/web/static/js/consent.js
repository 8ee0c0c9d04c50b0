// The memory switch.

import { ask, session } from "./api.js";
import { h } from "./dom.js";
import { refresh } from "./screen.js";
import { closeSheet, showSheet, tell } from "./sheet.js";
import { badge, button, buttons, row } from "./widgets.js";

async function set(enabled) {
  session.person.consent = (await ask("consent", { enabled })).enabled;
  closeSheet();
  refresh();
  tell(enabled ? "Memory is on." : "Memory is off.");
}

/** Saying no takes one tap. Saying yes is consent, so it says what is being agreed to. */
export function switchMemory(enabled) {
  if (!enabled) return set(false);
  showSheet(
    "Turn memory on?",
    h(
      "p",
      {},
      "The robot will keep what is said in person, by text and on calls. It will learn from it, and bring it up later.",
    ),
    h("p", {}, "You can look at all of it here, erase any of it, and turn memory off again whenever you like."),
    buttons(
      button("Not now", closeSheet),
      button("Yes, turn it on", () => set(true), { look: "primary" }),
    ),
  );
}

export function memoryOffNotice() {
  const turnOn = button("Turn on", () => switchMemory(true));
  const explanation = "The robot keeps nothing new, and doesn’t use what it has.";
  return h("div", { class: "notice" }, row(badge("moon", "self"), "Memory is off", explanation, turnOn));
}
