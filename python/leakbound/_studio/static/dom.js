// Builds elements. A string always becomes text and never markup, so no cell can be run as code.

export const byId = (id) => document.getElementById(id);

/** What the library declares: its settings, criteria and formats. */
export const declared = JSON.parse(byId("declared").textContent);

const isAbsent = (value) => value === null || value === undefined || value === false;
const present = (children) => children.flat(Infinity).filter((child) => !isAbsent(child));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (!isAbsent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** An attribute whose value is a function is a listener for the event of that name. */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const builtFrom = new Map();

/** Builds the inside of an element again, but only when `data` has changed. The focus stays. */
export function region(id, data, build) {
  const key = JSON.stringify(data);
  if (builtFrom.get(id) === key) return;
  builtFrom.set(id, key);
  const element = byId(id);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...present([build()]));
  if (!focused) return;
  if (byId(focused.id)) {
    byId(focused.id).focus({ preventScroll: true });
  } else {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
}

/** Makes every region be built again, which undoes a change that the studio has refused. */
export const forgetRegions = () => builtFrom.clear();

/** Shows a value from the studio in a control, unless the user is typing a number there. */
export function showValue(id, value) {
  const control = byId(id);
  const isTyping = control.type === "number" && control === document.activeElement;
  if (!isTyping && control.value !== String(value)) control.value = value;
}

/** The user's own text. Its direction of writing cannot spill into the words around it. */
export const cell = (text) =>
  text === "" ? html("i", { class: "blank-cell" }, "(empty)") : html("bdi", { title: text }, text);

export const nameOf = (column) => (column === "" ? "(no name)" : column);

export function listOf(names, most = 8) {
  const shown = names.slice(0, most).map((name, place) => [place ? ", " : "", cell(nameOf(name))]);
  return [shown, names.length > most && ` and ${names.length - most} more`];
}

/** Options whose values are positions in `names`, since a column may have any name, or none. */
export const optionsFor = (names) =>
  names.map((name, place) => html("option", { value: place }, nameOf(name)));

export const plainOptions = (values) => values.map((value) => html("option", {}, value));

/** A heading that is in an array stands over numbers. */
export function table(headings, rows, attributes = {}) {
  const heading = (text) => html("th", { scope: "col", class: Array.isArray(text) && "n" }, text);
  return html(
    "table",
    attributes,
    html("thead", {}, html("tr", {}, headings.map(heading))),
    html("tbody", {}, rows),
  );
}

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share, round = Math.round) => `${(round(share * 1000) / 10).toFixed(1)}%`;

/** A range of chances is rounded outwards, so that it never looks tighter than it is. */
export const chanceRange = ({ lowest, highest }) =>
  `${percent(lowest, Math.floor)} to ${percent(highest, Math.ceil)}`;
