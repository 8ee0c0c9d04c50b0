// The page's names for things, and how it writes numbers, days and failures.

export const KINDS = {
  semantic: { one: "Fact", many: "Facts", icon: "bulb" },
  episodic: { one: "Moment", many: "Moments", icon: "star" },
  emotional: { one: "Feeling", many: "Feelings", icon: "heart" },
  self: { one: "Request", many: "Requests", icon: "robot" },
  turn: { one: "Message", many: "Messages", icon: "message" },
};

export const CHANNELS = {
  robot: { name: "In person", how: "in person", icon: "robot" },
  text: { name: "Texts", how: "by text", icon: "message" },
  phone: { name: "Calls", how: "on a call", icon: "phone" },
};

export const STATUSES = { superseded: "No longer true", expired: "Over now", pending: "Waiting for a yes" };

const FAILURES = {
  offline: ["Can’t reach the robot", "Check that it is switched on, and on the same Wi-Fi as you."],
  unavailable: ["The robot’s memory isn’t answering", "It may still be waking up. Try again in a moment."],
  busy: ["The robot is very busy", "Try again in a moment."],
  storage: ["The robot has a problem with its storage", "It may be full. Ask whoever looks after the robot."],
  not_found: ["That isn’t here any more", "It may have just been forgotten."],
  too_large: ["That is too long", "Try again with fewer words."],
  unauthorized: ["That key doesn’t work", "Check it, or ask whoever looks after the robot for a new one."],
};

/** A headline and some advice. */
export const explain = (error) =>
  FAILURES[error.code] ?? [
    "Something went wrong",
    "Try again. If it keeps happening, ask whoever looks after the robot.",
  ];

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());
export const initial = (name) => [...name][0].toUpperCase();
export const sum = (counts) => Object.values(counts).reduce((total, value) => total + value, 0);

// A moment arrives in the person's own time zone. Dropping its offset shows the time that their clock showed.
const wallClock = (moment) => new Date(moment.length > 10 ? moment.slice(0, 19) : `${moment}T12:00`);
const LOCALE = navigator.languages.find((language) => /^en(-[A-Z]{2})?$/.test(language)) ?? "en-GB";

export const time = (moment) => wallClock(moment).toLocaleTimeString(LOCALE, { timeStyle: "short" });

export function day(moment, length = "short") {
  const date = wallClock(moment);
  const today = new Date();
  const yesterday = new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1);
  if (date.toDateString() === today.toDateString()) return "Today";
  if (date.toDateString() === yesterday.toDateString()) return "Yesterday";
  return date.toLocaleDateString(LOCALE, {
    weekday: length === "long" ? "long" : undefined,
    day: "numeric",
    month: length,
    year: date.getFullYear() === today.getFullYear() ? undefined : "numeric",
  });
}

// In an imported chat, friends have the role of the robot and a name of their own.
export const speaker = (memory) => memory.speaker ?? (memory.role === "assistant" ? "The robot" : "You");
