// How far indexing, learning and sync have come. It keeps itself up to date while it is on the screen.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, row } from "./widgets.js";
import { count, day, number, time } from "./words.js";

const POLL_MS = 2000;

export function progress(status) {
  const panel = h("div", { class: "panel" }, rows(status));
  const poll = async () => {
    if (!panel.isConnected) return;
    if (!document.hidden) {
      const fresh = h("div", {}, await ask("status").then(rows, unknown));
      // Replacing what has not changed would make a screen reader lose its place.
      if (fresh.textContent !== panel.textContent) fill(panel, [...fresh.children]);
    }
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
  return panel;
}

const rows = (status) => [indexing(status), learning(status), syncing(status)];
const step = (done, title, words, bar) =>
  row(done ? badge("check", "good") : badge("wait", "episodic"), title, [words, bar]);
const unknown = () => step(false, "No news", "The robot isn’t answering just now.");

function indexing({ indexed, eligible, pending, embedder }) {
  if (embedder === "failed") return step(false, "Search", "For now, the robot finds things only by their exact words.");
  if (indexed === eligible && !pending.index) return step(true, "Search", "Everything is ready to be found.");
  const bar = h("progress", { max: eligible, value: indexed, "aria-label": "Messages ready" });
  const ready = `${number(indexed)} of ${count(eligible, "message")}`;
  if (pending.index) return step(false, "Search", `Getting ready: ${ready}.`, bar);
  return step(false, "Search", `${ready} can be found by meaning, and the rest only by their exact words.`, bar);
}

function learning({ pending, consent }) {
  if (!consent) return step(false, "Learning", "Paused while memory is off.");
  if (pending.learn) return step(false, "Learning", `${count(pending.learn, "thing")} still to think over.`);
  return step(true, "Learning", "The robot has thought over all that was said.");
}

function syncing({ sync }) {
  const title = "Sharing with texts, calls and other robots";
  if (!sync) return row(badge("moon", "turn"), title, "Not in use.");
  const last = sync.last_success
    ? `Last in step: ${day(sync.last_success)}, ${time(sync.last_success)}.`
    : "Not in step yet.";
  if (sync.backlog) return step(false, title, `${count(sync.backlog, "change")} still to send. ${last}`);
  return step(Boolean(sync.last_success), title, last);
}
