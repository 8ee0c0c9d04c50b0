// The switches, progress, export and the three purges.

import { ask, exportFile, session } from "../api.js";
import { switchMemory } from "../consent.js";
import { h } from "../dom.js";
import { progress } from "../progress.js";
import { refresh, restart } from "../screen.js";
import { closeSheet, showSheet, tell } from "../sheet.js";
import { button, confirmErasing, heading, row, section, toggle } from "../widgets.js";
import { count, sum } from "../words.js";
import { signOutButton } from "./door.js";

const DOWNLOAD_MS = 60000;
const PURGES = {
  memories: {
    title: "Erase all memories",
    short: "The conversations stay.",
    long: (memories) =>
      `This erases ${memories}. The conversations stay, and the robot can still look things up in them, but it won’t learn from them again.`,
    done: "All memories are erased.",
  },
  index: {
    title: "Erase the search index",
    short: "No memory or conversation is lost.",
    long: () =>
      "The index lets the robot find things by their meaning. Without it, what was said so far can be found only by its exact words. You can build it again at any time.",
    done: "The search index is erased.",
    undoable: true,
  },
  everything: {
    title: "Erase everything",
    short: "Memories, conversations and name.",
    long: (memories, messages) =>
      `This erases ${memories}, ${messages} and the name, and turns memory off. Copies that were downloaded or backed up stay as they are.`,
    done: "Everything is erased.",
  },
};

const panel = (...rows) => h("div", { class: "panel" }, rows);

export async function settings() {
  const [stats, status] = await Promise.all([ask("stats"), ask("status")]);
  const known = Boolean(status.consent || status.name || sum(stats.by_status) + sum(stats.by_channel));
  const gaps = status.indexed < status.eligible && !status.pending.index;
  return [
    heading("Settings", "You are in charge of what the robot keeps."),
    panel(
      toggle(
        "Memory",
        "When it is off, the robot keeps nothing new and doesn’t use what it has. Nothing is erased.",
        status.consent,
        switchMemory,
      ),
      known &&
        toggle(
          "Ask me first",
          "New facts wait until someone says yes here. The robot can still recall the conversations.",
          stats.approve_first,
          askFirst,
        ),
    ),
    known && [
      section(
        "Keeping up",
        progress(status),
        gaps && button("Build the search index again", reindex, { look: "more" }),
      ),
      section(
        "Your copy",
        panel(
          row(
            null,
            "Download everything",
            "One file with every memory and conversation, private ones too.",
            button("Download", download),
          ),
        ),
      ),
      section("Erase", panel(Object.keys(PURGES).map(purgeRow))),
    ],
    section(
      "More",
      panel(
        row(
          null,
          "For engineers",
          "What the robot recalled lately, and why.",
          h("a", { class: "button", href: "#/engineer", "aria-label": "Open the engineer’s view" }, "Open"),
        ),
        row(null, "Finished?", "You will need your key to come back.", signOutButton()),
      ),
    ),
  ];
}

async function askFirst(enabled) {
  await ask("approve_first", { enabled });
  refresh();
  tell(enabled ? "New facts will wait for a yes." : "New facts won’t wait any more.");
}

async function reindex() {
  await ask("reindex");
  refresh();
}

async function download() {
  const href = URL.createObjectURL(await exportFile());
  h("a", { href, download: "robot-memory.jsonl" }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

function purgeRow(scope) {
  const { title, short } = PURGES[scope];
  const erase = button("Erase…", () => confirmPurge(scope), { look: "danger", key: scope });
  erase.setAttribute("aria-label", title);
  return row(null, title, short, erase);
}

async function confirmPurge(scope) {
  const { title, long, done, undoable } = PURGES[scope];
  const stats = await ask("stats");
  const understood = h("input", { type: "checkbox" });
  const purge = async () => {
    if (!undoable && !understood.checked) return tell("Tick the box first, if you are sure.");
    await ask("purge", { scope, confirm: true });
    closeSheet();
    (scope === "everything" ? restart : refresh)();
    tell(done);
  };
  showSheet(
    `${title}${session.person.name ? ` for ${session.person.name}` : ""}?`,
    h("p", {}, long(count(sum(stats.by_status), "memory", "memories"), count(sum(stats.by_channel), "message"))),
    !undoable && h("label", { class: "inline" }, understood, "I know that this can’t be undone"),
    confirmErasing("Erase", purge),
  );
}
