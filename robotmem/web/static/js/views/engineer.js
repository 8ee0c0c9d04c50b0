// Recent recalls, with their verdicts, the parts of each score, and their times.

import { ask } from "../api.js";
import { listOf, said } from "../cards.js";
import { h } from "../dom.js";
import { refresh } from "../screen.js";
import { button, empty, heading, section } from "../widgets.js";
import { day, number, time } from "../words.js";

const TONES = { recalled: "good", ambiguous: "episodic", unknown: "emotional" };

export async function engineer() {
  const [status, { recalls }] = await Promise.all([ask("status"), ask("recalls")]);
  const figures = {
    Version: status.version,
    Embedder: status.embedder,
    LLM: status.llm,
    "Turns indexed": `${number(status.indexed)} of ${number(status.eligible)}`,
    "Learning jobs": `${number(status.pending.learn)} left, ${number(status.learn_failures)} failed`,
    "Time zone": status.timezone ?? "none",
  };
  const figure = ([name, value]) => h("div", { class: "card tile" }, h("span", { class: "meta" }, name), value);
  return [
    heading("For engineers", "The daemon’s state, and its latest answers to the speech stack.", {
      href: "#/settings",
      label: "Settings",
    }),
    status.problems.map((problem) => h("p", { class: "notice problem" }, problem)),
    listOf("tiles", Object.entries(figures).map(figure)),
    section(
      "Recent recalls",
      h("div", {}, button("Refresh", refresh)),
      recalls.length
        ? listOf("cards", recalls.map(recall))
        : empty("No recalls yet", "They are held in memory only. A restart or an erasure clears them."),
    ),
  ];
}

function recall({ at, text, verdict, memories, degraded, elapsed_ms }) {
  const meta = h(
    "span",
    { class: "meta" },
    h("span", { class: `tag ${TONES[verdict] ?? ""}` }, verdict),
    h("span", { class: "tag" }, `${elapsed_ms.toFixed(1)} ms`),
    degraded.length > 0 && h("span", { class: "tag emotional" }, `skipped: ${degraded.join(", ")}`),
    h("span", {}, `${day(at)}, ${time(at)}`),
  );
  return h("article", { class: "card recall" }, h("h3", {}, said(text)), meta, memories.map(scored));
}

function scored({ text, score, explain }) {
  const parts = Object.entries(explain ?? {}).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  const largest = Math.abs(parts[0]?.[1]) || 1;
  const part = ([name, value]) => {
    const bar = h("div", {
      class: value < 0 ? "bar against" : "bar",
      style: { width: `${(100 * Math.abs(value)) / largest}%` },
    });
    return h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, value.toFixed(2)), h("td", {}, bar));
  };
  const summary = h("summary", {}, score != null && h("span", { class: "tag" }, score.toFixed(2)), said(text));
  return h("details", {}, summary, h("table", { "aria-label": "Parts of the score" }, parts.map(part)));
}
