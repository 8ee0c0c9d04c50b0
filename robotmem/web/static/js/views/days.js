// The timeline: the list of days, and one day in full.

import { ask } from "../api.js";
import { browsed, bubble, card, said } from "../cards.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { openMemory } from "../memory.js";
import { refresh } from "../screen.js";
import { chips, empty, growingList, heading, section, working } from "../widgets.js";
import { CHANNELS, count, day } from "../words.js";

const isDate = (text) => /^(19|2\d)\d\d-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

/** `kept` outlives a visit to one day, so that coming back finds the list as it was left. */
export const days = (state, date, kept) => (isDate(date) ? oneDay(state, date, kept) : allDays(kept));

function channelChips(state) {
  const channels = Object.entries(CHANNELS).map(([channel, { name }]) => [channel, name]);
  return chips("Where it was said", state, "channel", [[undefined, "All"], ...channels]);
}

async function allDays(state) {
  const load = async (last_day = state.until) => {
    const { days, next } = await ask("timeline", { channel: state.channel, last_day });
    return { items: days, next };
  };
  const list = await growingList(state, "cards", load, summary);
  const advice =
    state.channel || state.until ? "Try All, or another date." : "Your conversations will show up here, day by day.";
  return [
    heading("Day by day", "What was said in person, by text and on calls."),
    h("div", { class: "toolbar" }, channelChips(state), datePicker(state)),
    list ?? empty("No conversations here", advice),
  ];
}

function datePicker(state) {
  const field = h("input", {
    type: "date",
    value: state.until,
    min: "1900-01-01",
    max: "2999-12-31",
    "data-key": "until",
  });
  const jump = () => {
    Object.assign(state, { until: field.value || undefined, pages: 1 });
    refresh();
  };
  const go = h("button", { class: "button", "data-key": "go" }, "Go");
  return h("form", { onsubmit: working(jump) }, h("label", { class: "inline" }, "Go back to", field), go);
}

function summary({ day: date, by_channel, memories, highlight }) {
  const channels = Object.entries(by_channel).map(([channel, turns]) =>
    h("span", { class: "tag" }, icon(CHANNELS[channel].icon), `${count(turns, "message")} ${CHANNELS[channel].how}`),
  );
  const learned = memories > 0 && h("span", { class: "tag good" }, icon("bulb"), count(memories, "memory", "memories"));
  const body = [
    h("strong", {}, day(date, "long")),
    !highlight.private && said(highlight.text),
    h("span", { class: "meta" }, channels, learned),
  ];
  return h(
    "a",
    { class: "card memory day", href: `#/days/${date}` },
    h("span", { class: "body" }, body),
    icon("forward"),
  );
}

async function oneDay(state, date, kept) {
  if (!("channel" in state)) state.channel = kept.channel;
  const filters = { first_day: date, last_day: date, channel: state.channel, ascending: true };
  const [memories, talk] = await Promise.all([
    browsed((state.memories ??= {}), "cards", filters, (memory) => card(memory, openMemory)),
    browsed(state, "talk", { ...filters, kinds: ["turn"] }, (turn) => bubble(turn, openMemory, false)),
  ]);
  return [
    heading(day(date, "long"), "Choose anything to change it, make it private or forget it.", {
      href: "#/days",
      label: "All days",
    }),
    channelChips(state),
    talk && section("What was said", talk),
    memories && section("What the robot remembers from it", memories),
    !talk && !memories && empty("Nothing here", "The robot has nothing like that from this day."),
  ];
}
