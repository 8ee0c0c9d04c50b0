// The one dialog, and the short messages that follow an action.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = 6000;
const dialog = document.getElementById("sheet");
const toast = document.getElementById("toast");
let toastTimer;
let opener;

dialog.addEventListener("mousedown", (event) => event.target === dialog && closeSheet());
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  fill(dialog);
  if (!opener?.isConnected) refocus(opener?.dataset.key);
});

/** Moves the focus to what stands in for an element that was drawn again, or else to the heading. */
export function refocus(key) {
  const twin = key && document.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
  (twin || document.querySelector("h1"))?.focus({ preventScroll: true });
}

export function showSheet(title, ...content) {
  const heading = h("h2", { id: "sheet-title", tabindex: -1 }, title);
  const close = h("button", { class: "round", "aria-label": "Close", onclick: closeSheet }, icon("close"));
  fill(dialog, h("div", { class: "sheet" }, h("header", {}, heading, close), content, h("p", { role: "status" })));
  if (!dialog.open) {
    opener = document.activeElement;
    dialog.showModal();
  }
  heading.focus();
}

export const closeSheet = () => dialog.close();

/** An open dialog hides everything else from screen readers, so the message goes inside it. */
export function tell(message) {
  if (dialog.open) return fill(dialog.querySelector("[role=status]"), message).scrollIntoView({ block: "nearest" });
  fill(toast, h("p", {}, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toast), TOAST_MS);
}
