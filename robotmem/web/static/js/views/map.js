// The graph as a picture: one thing in the middle and a few of its neighbours, however large the whole may be.

import { ask, session } from "../api.js";
import { said } from "../cards.js";
import { fill, h, svg } from "../dom.js";
import { Graph, MIDDLE, ringOf } from "../graph.js";
import { icon } from "../icons.js";
import { openMemory } from "../memory.js";
import { badge, button, empty, heading, searchBox } from "../widgets.js";
import { KINDS, capital, count, initial, number } from "../words.js";

const AROUND = 8;
const LONGEST_TRAIL = 4;
const ENTITY_ICONS = { person: "person", place: "pin", pet: "heart", animal: "heart" };

export async function map(state) {
  const graph = new Graph(await ask("graph", { at: new Date().toISOString() }));
  const title = heading("Memory map", "Follow the links, or search below.");
  if (!graph.user?.links.size)
    return [title, empty("No map yet", "It grows as the robot learns about people, places and things.")];
  return [title, new Explorer(graph, state).element];
}

class Explorer {
  /** `state` holds the trail of ids from the user to the middle, any search, and the page of neighbours. */
  constructor(graph, state) {
    this.graph = graph;
    this.state = state;
    state.trail = (state.trail ?? [graph.user.id]).filter((id) => graph.nodes.has(id));
    state.page ??= 0;
    this.element = h("section", {});
    this.draw();
  }

  find(query) {
    Object.assign(this.state, { query, page: 0 });
    this.draw(".middle");
  }

  visit({ id }) {
    const { trail } = this.state;
    const earlier = trail.includes(id) ? trail.slice(0, trail.indexOf(id)) : trail;
    this.state.trail = [...earlier, id];
    this.find("");
  }

  /** The node in the middle and all that could be shown around it. A search stands in the middle of its results. */
  view() {
    const { query, trail } = this.state;
    if (query) return [{ type: "search", label: `“${query}”`, links: new Map() }, this.graph.matching(query)];
    const middle = this.graph.nodes.get(trail.at(-1));
    return [middle, this.graph.neighbours(middle)];
  }

  draw(focus) {
    const [middle, all] = this.view();
    const pages = Math.ceil(all.length / AROUND) || 1;
    const first = (((this.state.page % pages) + pages) % pages) * AROUND; // paging goes round, either way
    const shown = all.slice(first, first + AROUND);
    const places = ringOf(shown.length);
    const around = shown.map((node, place) => this.neighbour(node, places[place], middle.links.get(node)));
    const centre = h(
      "div",
      { class: `node middle ${middle.type}`, tabindex: -1, style: position(MIDDLE) },
      face(middle),
    );
    const stage = h("div", { class: "stage" }, lines(shown, places), centre, around);
    fill(
      this.element,
      h(
        "div",
        { class: "card map" },
        this.trail(),
        details(middle),
        stage,
        this.pager(first, shown.length, all.length),
      ),
      searchBox("Find on the map", this.state.query, (query) => this.find(query)),
    );
    if (focus) this.element.querySelector(focus).focus();
  }

  neighbour(node, place, relation) {
    const note = relation ?? (node.type === "cluster" && count(node.links.size - 1, "memory", "memories"));
    const attributes = { class: `node ${node.type}`, style: position(place), onclick: () => this.visit(node) };
    return h("button", attributes, face(node), note && h("span", { class: "meta" }, note));
  }

  trail() {
    const [start, ...rest] = this.state.trail.map((id) => this.graph.nodes.get(id));
    const steps = [start, ...rest.slice(1 - LONGEST_TRAIL)].map((node, place) => [
      place > 0 && icon("forward"),
      h("button", { onclick: () => this.visit(node) }, said(name(node))),
    ]);
    return h("nav", { class: "trail", "aria-label": "Your path" }, steps);
  }

  pager(first, shown, total) {
    if (shown === total)
      return h("p", { class: "pager quiet", role: "status" }, total ? count(total, "link") : "Nothing found");
    const turn = (label, symbol, by) => {
      const onclick = () => {
        this.state.page += by;
        this.draw(`[aria-label="${label}"]`);
      };
      return h("button", { class: "round", "aria-label": label, onclick }, icon(symbol));
    };
    const range = h(
      "span",
      { class: "quiet", role: "status" },
      `${number(first + 1)}–${number(first + shown)} of ${number(total)}`,
    );
    return h("div", { class: "pager" }, turn("Previous links", "back", -1), range, turn("Next links", "forward", 1));
  }
}

const position = ({ x, y }) => ({ left: `${x}%`, top: `${y}%` });
const name = (node) => (node.type === "user" ? (session.person.name ?? "You") : capital(node.label));
const face = (node) => [picture(node), said(name(node))];

function picture(node) {
  if (node.type === "user") return h("span", { class: "badge avatar", "aria-hidden": true }, initial(name(node)));
  if (node.type === "memory") return badge(KINDS[node.kind]?.icon ?? "bulb", node.kind);
  if (node.type === "entity") return badge(ENTITY_ICONS[node.kind] ?? "star", "emotional");
  return badge(node.type === "search" ? "search" : "folder", "self");
}

/** Spokes from the middle, and fainter curves between neighbours that are linked to each other. */
function lines(nodes, places) {
  const spokes = places.map(({ x, y }) => svg("path", { d: `M${MIDDLE.x} ${MIDDLE.y}L${x} ${y}` }));
  const curves = nodes.flatMap((node, from) =>
    nodes.slice(0, from).map((other, to) => {
      const [a, b] = [places[from], places[to]];
      const bend = `${(a.x + b.x + MIDDLE.x) / 3} ${(a.y + b.y + MIDDLE.y) / 3}`;
      return node.links.has(other) && svg("path", { class: "aside", d: `M${a.x} ${a.y}Q${bend} ${b.x} ${b.y}` });
    }),
  );
  return svg(
    "svg",
    { class: "lines", viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    spokes,
    curves,
  );
}

function details(node) {
  if (node.type !== "memory") return node.description && h("p", { class: "about" }, said(node.description));
  const why = button("Why do you remember this?", () => openMemory(node.id), { look: "primary" });
  return h("div", { class: "about" }, said(node.label), why);
}
