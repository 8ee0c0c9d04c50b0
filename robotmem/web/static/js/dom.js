// Builds elements. A string always becomes a text node, never markup.

const SVG = "http://www.w3.org/2000/svg";

export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) => build(document.createElementNS(SVG, tag), attributes, children);

/** Replaces an element's children. Lists are flattened, and whatever is falsy is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
    else if (name.startsWith("aria-") ? value != null : value != null && value !== false)
      element.setAttribute(name, value);
  }
  return fill(element, children);
}
