import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

// Strokes on a grid of 24.
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bulb: "M9 17c0-3-3-3.5-3-8a6 6 0 0 1 12 0c0 4.5-3 5-3 8zM10 21h4",
  calendar: "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 10h16M8 3v4M16 3v4",
  check: "M5 13l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  forward: "M9 5l7 7-7 7",
  heart: "M12 20C2 14 2 5 8 5c2 0 3.3 1.3 4 2.5C12.7 6.3 14 5 16 5c6 0 6 9-4 15z",
  lock: "M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2zM8 11V8a4 4 0 0 1 8 0v3",
  map: `${ring(6, 12, 2.5)}${ring(18, 5.5, 2.5)}${ring(18, 18.5, 2.5)}M8.3 10.8l7.4-4M8.3 13.2l7.4 4`,
  message: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  moon: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  person: `${ring(12, 8, 4)}M4.5 20c1-7 14-7 15 0`,
  phone: "M5 4h4l1.5 4.5L8.5 10a11 11 0 0 0 5.5 5.5l1.5-2L20 15v4l-1 1C10 20 4 14 4 5z",
  pin: `M12 21c-5-5-7-8-7-11a7 7 0 0 1 14 0c0 3-2 6-7 11z${ring(12, 10, 2)}`,
  robot: "M8 7h8a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4v-5a4 4 0 0 1 4-4zM12 7V3M9 12v2M15 12v2",
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  sliders: `M4 7h8M17 7h3M4 17h3M12 17h8${ring(14.5, 7, 2.5)}${ring(9.5, 17, 2.5)}`,
  star: "M12 3l2.8 5.9 6.2.8-4.6 4.4 1.2 6.4-5.6-3.1-5.6 3.1 1.2-6.4L3 9.7l6.2-.8z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  wait: `${ring(12, 12, 9)}M12 7v5l3 2`,
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
