// Small parts that several views use. `data-key` names a control, so that it keeps the focus through a refresh.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { refresh, restart } from "./screen.js";
import { closeSheet, tell } from "./sheet.js";
import { explain } from "./words.js";

/** Wraps a handler so that it runs once at a time, shows that it is working, and reports a failure. */
export function working(task) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.hasAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", true);
    try {
      await task(event);
    } catch (error) {
      if (error.code === "unauthorized") return restart();
      tell(explain(error).join(". "));
      if (!error.code) throw error;
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

export function button(label, task, { look = "", symbol, key = label } = {}) {
  const attributes = { type: "button", class: `button ${look}`, "data-key": key, onclick: working(task) };
  return h("button", attributes, symbol && icon(symbol), label);
}

export const buttons = (...children) => h("div", { class: "buttons" }, children);

/** Cancel takes the bottom of the sheet, where the second half of a double tap lands. */
export function confirmErasing(label, erase) {
  const unlessDoubleClick = (event) => event.detail < 2 && erase();
  const danger = button(label, unlessDoubleClick, { look: "danger solid", symbol: "trash" });
  return h("div", { class: "buttons stacked" }, danger, button("Cancel", closeSheet));
}

export function heading(title, subtitle, back) {
  return h(
    "header",
    { class: "heading" },
    back && h("a", { class: "back", href: back.href }, icon("back"), back.label),
    h("h1", { tabindex: -1 }, title),
    subtitle && h("p", {}, subtitle),
  );
}

export const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);

export const badge = (symbol, tone) => h("span", { class: `badge ${tone}` }, icon(symbol));

export const robot = () => h("img", { class: "robot", src: "static/robot.svg", alt: "" });

export const empty = (title, advice, action) =>
  h("div", { class: "empty" }, robot(), h("h2", {}, title), h("p", {}, advice), action);

export function failure(error, retry) {
  const [title, advice] = explain(error);
  const again = button("Try again", retry, { look: "primary" });
  return h(
    "div",
    { class: "empty asleep", role: "alert" },
    robot(),
    h("h1", { tabindex: -1 }, title),
    h("p", {}, advice),
    again,
  );
}

export const loading = () =>
  h(
    "div",
    { class: "loading", role: "status", "aria-label": "Loading" },
    [1, 2, 3, 4].map(() => h("div", {})),
  );

/** A title and an explanation, between an optional badge and an optional control. */
export const row = (before, title, explanation, after) =>
  h("div", { class: "row" }, before, h("div", {}, h("strong", {}, title), h("p", {}, explanation)), after);

export function toggle(title, explanation, on, change) {
  const attributes = { class: "switch", role: "switch", "aria-checked": on, "aria-label": title, "data-key": title };
  return row(null, title, explanation, h("button", { ...attributes, onclick: working(() => change(!on)) }));
}

/** Chooses `state[name]` from `[value, label]` pairs, and goes back to the first page. */
export function chips(label, state, name, choices) {
  const chip = ([value, text]) => {
    const onclick = () => {
      Object.assign(state, { [name]: value, pages: 1 });
      refresh();
    };
    return h("button", { "aria-pressed": state[name] === value, "data-key": `${name}:${value}`, onclick }, text);
  };
  return h("div", { class: "chips", role: "group", "aria-label": label }, choices.map(chip));
}

/**
 * A list that grows on request, or null if it is empty. `load(cursor)` gives `{ items, next }`.
 * `state.pages` lets a refresh bring back as much as was shown.
 */
export async function growingList(state, look, load, draw) {
  const list = h("ul", { class: look });
  let cursor;
  const grow = async () => {
    const { items, next } = await load(cursor);
    const added = items.map((item) => h("li", {}, draw(item)));
    list.append(...added);
    cursor = next;
    more.hidden = next == null;
    return added[0];
  };
  const more = button(
    "Show more",
    async () => {
      (await grow())?.querySelector("a, button").focus();
      state.pages += 1;
    },
    { look: "more" },
  );
  state.pages ??= 1;
  for (let page = 0; page < state.pages && !more.hidden; page++) await grow();
  return list.childElementCount ? [list, more] : null;
}

export function searchBox(label, value, find) {
  const field = h("input", {
    type: "search",
    value,
    placeholder: label,
    maxlength: 1000,
    autocomplete: "off",
    "aria-label": label,
    "data-key": "search",
  });
  const submit = h("button", { class: "button primary", "data-key": "find" }, "Find");
  return h(
    "form",
    { class: "search", role: "search", onsubmit: working(() => find(field.value.trim())) },
    icon("search"),
    field,
    submit,
  );
}
