// What the reader has opened, typed, sorted and picked lives in the address, after its "#". The
// page is drawn from that alone, so a reload, Back and a shared link all show the same.
/* global report, page, make */
/* exported address, navigate, labelOf, idOf, linkTo */

const RETRY_MS = 500;

let wanted = location.hash;
let lastGesture = "";
let retry = 0;

const address = () => new URLSearchParams(wanted.slice(1));

/**
 * Browsers refuse to change the address very often, some by throwing and some in silence.
 * @type {(method: "pushState"|"replaceState") => void}
 */
function storeAddress(method) {
  clearTimeout(retry);
  try {
    history[method](null, "", wanted);
  } catch {
    // The test below catches this too.
  }
  if (location.hash.slice(1) !== wanted.slice(1)) {
    retry = setTimeout(() => storeAddress(method), RETRY_MS);
  }
}

/**
 * A run of changes with one `gesture`, such as the letters of a word, is one step for Back.
 * @type {(changes: Record<string, string|string[]>, gesture?: string) => void}
 */
function navigate(changes, gesture = "") {
  const next = address();
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    [values].flat().filter(Boolean).forEach((value) => next.append(key, value));
  }
  wanted = `#${next}`;
  storeAddress(gesture && gesture === lastGesture ? "replaceState" : "pushState");
  lastGesture = gesture;
  dispatchEvent(new Event("address"));
}

addEventListener("hashchange", () => {
  clearTimeout(retry);
  wanted = location.hash;
  lastGesture = "";
  dispatchEvent(new Event("address"));
});

const labels = new Map([...page.prefabs.rows, ...(page.sources?.rows ?? [])].map((row) => [row.entry, row.cells[0]]));

/** @type {(entry: number) => string} */
const labelOf = (entry) => labels.get(entry) ?? "";

/** @type {(entry: number) => string} */
const idOf = (entry) => report.entries[entry].prefabPath || labelOf(entry);

/** @type {(entry: number) => HTMLElement} */
function linkTo(entry) {
  const link = make("a", "", labelOf(entry));
  link.setAttribute("href", `#${new URLSearchParams({ open: idOf(entry) })}`);
  link.onclick = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      navigate({ open: idOf(entry), filter: "", actions: "" });
      dispatchEvent(new Event("reveal"));
    }
  };
  return link;
}
