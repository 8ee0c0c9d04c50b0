// New facts that wait for approval.

import { browsed, card } from "../cards.js";
import { h } from "../dom.js";
import { approve, openMemory, previewForgetting } from "../memory.js";
import { button, buttons, empty, heading } from "../widgets.js";

const MOST_AT_ONCE = 500;

export async function waiting(state) {
  const shown = [];
  const list = await browsed(state, "cards", { statuses: ["pending"] }, (memory) => {
    shown.push(memory.id);
    return choice(memory);
  });
  const keepAll = button("Keep all of these", () => approve(shown.slice(0, MOST_AT_ONCE)), {
    look: "more",
    symbol: "check",
  });
  return [
    heading("Waiting for a yes", "The robot won’t treat these as facts until you keep them.", {
      href: "#/",
      label: "About me",
    }),
    list ?? empty("All done", "Nothing is waiting."),
    shown.length > 1 && keepAll,
  ];
}

const choice = (memory) =>
  h(
    "div",
    { class: "card choice" },
    card(memory, openMemory),
    buttons(
      button("Forget", () => previewForgetting(memory), {
        look: "danger",
        symbol: "trash",
        key: `forget:${memory.id}`,
      }),
      button("Keep", () => approve([memory.id]), { look: "primary", symbol: "check", key: `keep:${memory.id}` }),
    ),
  );
