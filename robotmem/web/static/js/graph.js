// The graph as something to walk through. Nothing here touches the page.

export class Graph {
  constructor({ nodes, edges }) {
    this.nodes = new Map(nodes.map((node) => [node.id, { ...node, links: new Map() }]));
    this.user = [...this.nodes.values()].find(({ type }) => type === "user");
    for (const { source, target, label } of edges) {
      const [from, to] = [this.nodes.get(source), this.nodes.get(target)];
      if (!from || !to || from === to) continue;
      // A relation reads one way: Maya is the sister, seen from the user.
      from.links.set(to, label ?? from.links.get(to));
      to.links.set(from, to.links.get(from));
    }
  }

  /** A node's neighbours, best connected first, with topics, entities and memories taking turns. */
  neighbours(node) {
    const seen = {};
    return [...node.links.keys()]
      .sort((a, b) => b.links.size - a.links.size)
      .map((other) => ({ other, turn: (seen[other.type] = (seen[other.type] ?? 0) + 1) }))
      .sort((a, b) => a.turn - b.turn)
      .map(({ other }) => other);
  }

  /** Nodes whose label holds the words; topics and entities before memories. */
  matching(words) {
    const wanted = words.toLowerCase().split(/\s+/);
    return [...this.nodes.values()]
      .filter(({ label }) => wanted.every((word) => label.toLowerCase().includes(word)))
      .sort((a, b) => (a.type === "memory") - (b.type === "memory"));
  }
}

// Labels hang below their places, so the middle is a little above the centre.
export const MIDDLE = { x: 50, y: 44 };

/** Evenly spaced places, in percent, on a rounded square: it uses a narrow screen's corners better than a circle. */
export function ringOf(count) {
  const squared = (value) => Math.sign(value) * Math.abs(value) ** 0.7;
  return Array.from({ length: count }, (_, place) => {
    const angle = (2 * Math.PI * place) / count;
    return { x: MIDDLE.x + 35.5 * squared(Math.sin(angle)), y: MIDDLE.y - 36 * squared(Math.cos(angle)) };
  });
}
