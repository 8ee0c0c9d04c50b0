// What comes before anyone's memory is shown: the key, and the choice of person.

import { session } from "../api.js";
import { listOf, said } from "../cards.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { restart } from "../screen.js";
import { button, heading, robot, working } from "../widgets.js";
import { explain, initial } from "../words.js";

export function signIn(refusal) {
  const key = h("input", {
    id: "key",
    type: "password",
    required: true,
    autocomplete: "current-password",
    "aria-describedby": "key-help",
  });
  const stay = h("input", { type: "checkbox" });
  const submit = () => {
    session.signIn(key.value.trim(), stay.checked);
    restart();
  };
  const help = refusal
    ? h("p", { id: "key-help", class: "wrong", role: "alert" }, explain(refusal).join(". "))
    : h("p", { id: "key-help", class: "quiet" }, "Whoever set up the robot can give you one.");
  return [
    robot(),
    heading("Your robot’s memory", "See what it remembers, and decide what stays."),
    h(
      "form",
      { class: "card", onsubmit: working(submit) },
      h("label", { for: "key" }, "Your key"),
      key,
      help,
      h("label", { class: "inline" }, stay, "Remember me on this device"),
      h("button", { class: "button primary" }, "Open"),
    ),
  ];
}

export function signOutButton() {
  return button("Sign out", () => {
    session.signOut();
    restart();
  });
}

export const avatar = ({ name, id }) => h("span", { class: "badge avatar", "aria-hidden": true }, initial(name ?? id));

export function choosePerson() {
  if (!session.people.length) {
    const title = heading(
      "The robot doesn’t know anyone yet",
      "People show up here once they have said yes to being remembered.",
    );
    return [robot(), title, button("Look again", restart, { look: "primary" }), signOutButton()];
  }
  return [robot(), heading("Whose memories?"), listOf("cards", session.people.map(person)), signOutButton()];
}

function person(one) {
  const onclick = () => {
    session.choose(one);
    restart();
  };
  const namesake = session.people.some((other) => other !== one && other.name === one.name);
  const meta = [one.consent ? "Memory is on" : "Memory is off", namesake && one.id].filter(Boolean).join(" · ");
  const body = h("span", { class: "body" }, said(one.name ?? one.id), h("span", { class: "meta" }, meta));
  return h("button", { class: "card memory", onclick }, avatar(one), body, icon("forward"));
}
