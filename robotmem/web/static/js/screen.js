// What views may ask of the page around them. main.js listens.

/** Draws the present view again from fresh data, keeping its state, scroll position and focus. */
export const refresh = () => dispatchEvent(new Event("refresh"));

/** Starts again from the key and the list of people, and then shows the first view. */
export function restart() {
  history.replaceState(null, "", location.pathname);
  dispatchEvent(new Event("restart"));
}
