// Starts the page, and shows the view that the address names.

import { ask, session } from "./api.js";
import { said } from "./cards.js";
import { memoryOffNotice } from "./consent.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { refresh, restart } from "./screen.js";
import { closeSheet, refocus } from "./sheet.js";
import { about } from "./views/about.js";
import { days } from "./views/days.js";
import { avatar, choosePerson, signIn } from "./views/door.js";
import { engineer } from "./views/engineer.js";
import { map } from "./views/map.js";
import { search } from "./views/search.js";
import { settings } from "./views/settings.js";
import { waiting } from "./views/waiting.js";
import { failure, loading, robot } from "./widgets.js";

// A view is an async function from its state to its elements. One without a tab of its own sits under another's.
const VIEWS = new Map([
  ["", { draw: about, label: "About me", symbol: "person" }],
  ["days", { draw: days, label: "Days", symbol: "calendar" }],
  ["map", { draw: map, label: "Map", symbol: "map" }],
  ["search", { draw: search, label: "Search", symbol: "search" }],
  ["settings", { draw: settings, label: "Settings", symbol: "sliders" }],
  ["waiting", { draw: waiting, under: "" }],
  ["engineer", { draw: engineer, under: "settings" }],
]);

const app = document.getElementById("app");
let main; // null until a person is chosen
let state; // lasts while the address stays the same
let kept; // lasts while the person stays the same
let drawings = 0; // so that a slow view cannot replace a later one

async function start() {
  const drawing = ++drawings;
  main = null;
  closeSheet();
  takeKeyFromLink();
  if (session.key === null) return showDoor(signIn());
  showDoor(loading());
  const error = await session.load().then(
    () => null,
    (error) => error,
  );
  if (drawing !== drawings) return;
  if (error?.code === "unauthorized") {
    session.signOut();
    showDoor(signIn(error));
  } else if (error) showDoor(failure(error, start));
  else if (session.person) showPerson();
  else showDoor(choosePerson());
}

/** A browser sends no server what follows the `#`, so a link or a QR code may carry a key there. */
function takeKeyFromLink() {
  if (!location.hash.startsWith("#key=")) return;
  session.signIn(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("key"), false);
  history.replaceState(null, "", location.pathname);
}

function showDoor(content) {
  fill(app, h("main", { class: "door" }, content));
  (app.querySelector("input") ?? app.querySelector("h1"))?.focus();
}

function showPerson() {
  const tabs = [...VIEWS]
    .filter(([, { label }]) => label)
    .map(([name, { label, symbol }]) => h("a", { href: `#/${name}` }, icon(symbol), label));
  const brand = h("span", { class: "brand" }, robot(), "Robot memory");
  main = h("main", {});
  kept = {};
  fill(
    app,
    h(
      "div",
      { class: "shell" },
      h("header", { class: "top" }, brand, who()),
      h("nav", { class: "tabs", "aria-label": "Sections" }, tabs),
      main,
    ),
  );
  navigate();
}

function who() {
  const { person, people } = session;
  const face = [avatar(person), said(person.name ?? person.id)];
  if (people.length === 1) return h("span", { class: "who" }, face);
  const onclick = () => {
    session.choose(null);
    restart();
  };
  return h("button", { class: "who", onclick }, face, h("span", { class: "meta" }, "Switch"));
}

function route() {
  const [, name = "", argument] = location.hash.split("/");
  return VIEWS.has(name) ? { name, argument, ...VIEWS.get(name) } : { name: "", ...VIEWS.get("") };
}

async function navigate() {
  if (!main || location.hash.startsWith("#key=")) return start();
  const { name, under = name } = route();
  for (const tab of app.querySelectorAll(".tabs a"))
    tab.setAttribute("aria-current", tab.hash === `#/${under}` && "page");
  document.title = `${VIEWS.get(under).label} · Robot memory`;
  state = {};
  closeSheet();
  fill(main, loading());
  scrollTo(0, 0);
  await draw();
}

async function draw() {
  if (!main) return;
  const drawing = ++drawings;
  const { name, argument, draw: view } = route();
  main.setAttribute("aria-busy", true);
  const content = await contentOf(name, () => view(state, argument, kept)).catch(showable);
  if (drawing !== drawings) return;
  const focused = document.activeElement;
  const key = focused.dataset.key;
  fill(main, content).removeAttribute("aria-busy");
  for (const chips of main.querySelectorAll(".chips")) {
    chips.scrollLeft = chips.querySelector("[aria-pressed=true]").offsetLeft - chips.clientWidth / 2;
  }
  if (!focused.closest("dialog[open]")) refocus(key);
}

/** The switch may have been moved elsewhere, so every view starts by asking where it stands. */
async function contentOf(name, view) {
  const { person } = session;
  const status = await ask("status");
  Object.assign(person, { consent: status.consent, name: status.name });
  return [!person.consent && name !== "settings" && memoryOffNotice(), await view()];
}

function showable(error) {
  if (error.code === "unauthorized") start();
  else if (!error.code) reportError(error);
  return failure(error, refresh);
}

addEventListener("hashchange", navigate);
addEventListener("refresh", draw);
addEventListener("restart", start);
start();
