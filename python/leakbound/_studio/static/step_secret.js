// The second step: marking the secret, and choosing what becomes of each other column.

import { bar } from "./charts.js";
import { confirmOverride } from "./dialogs.js";
import {
  byId,
  cell,
  chanceRange,
  counted,
  html,
  listOf,
  nameOf,
  optionsFor,
  percent,
  region,
  table,
} from "./dom.js";
import { refusal, warnings } from "./messages.js";
import { choose, state } from "./server.js";
import { FOR_TABLE, chip, settingsLine } from "./settings.js";

const ROLES = { release: "Release", keep: "Keep", leave: "Leave out" };

const candidates = () => state.roles.map(([name]) => name);
const isShown = (name) => name.toLowerCase().includes(byId("filter").value.toLowerCase());
const omitted = () => new Map(state.ranking.result.omitted);

function setRole(names, role, isBroughtBack = false) {
  const updated = (list, isIn) => [
    ...list.filter((name) => !names.includes(name)),
    ...(isIn ? names : []),
  ];
  choose((choices) => ({
    keep: updated(choices.keep, role === "keep"),
    leave: updated(choices.leave, role === "leave"),
    brought_back: updated(choices.brought_back, isBroughtBack),
  }));
}

byId("mark").addEventListener("click", () => {
  const name = candidates()[byId("secret").value];
  if (name !== undefined) choose((choices) => ({ secret: [...choices.secret, name] }));
});
byId("filter").addEventListener("input", () => showSecret(state));
byId("leave-shown").addEventListener("click", () => setRole(candidates().filter(isShown), "leave"));
// A column that leakbound left out comes back only by itself, and after a question.
byId("release-shown").addEventListener("click", () =>
  setRole(candidates().filter((name) => isShown(name) && !omitted().has(name)), "release"),
);

function roleControl(name, place, current, reason) {
  const change = (event) => {
    const role = event.target.value;
    const isOverride = reason !== undefined && role !== "leave";
    if (!isOverride || current !== "leave") return setRole([name], role, isOverride);
    byId(`role-${place}-leave`).checked = true;
    confirmOverride(
      "Bring this column back?",
      [cell(nameOf(name)), ` is left out since ${reason}.`],
      () => setRole([name], role, true),
    );
  };
  const radio = ([role, label]) => {
    const id = `role-${place}-${role}`;
    const shared = { type: "radio", name: `role-${place}`, change };
    return html(
      "label",
      {},
      html("input", { ...shared, id, value: role, checked: role === current }),
      label,
    );
  };
  return html(
    "div",
    { class: "roles", role: "radiogroup", "aria-label": nameOf(name) },
    Object.entries(ROLES).map(radio),
  );
}

function evidence(share, belief) {
  if (share === null || !belief) return "It has too many values to measure, or the secret has one.";
  return ["Its values put the chance of ", listOf(belief.secret), ` at ${chanceRange(belief)}.`];
}

function rankedColumns({ columns }, roles) {
  const reasons = omitted();
  const row = ({ name, share, belief }, place) =>
    isShown(name) &&
    html(
      "tr",
      { class: roles.get(name) === "leave" && "left-out" },
      html("th", { scope: "row", class: "name" }, cell(nameOf(name))),
      html("td", { class: "share" }, share !== null && [bar(share), percent(share)]),
      html(
        "td",
        { class: "note" },
        reasons.has(name)
          ? html("span", { class: "caution" }, `Best left out, since ${reasons.get(name)}.`)
          : evidence(share, belief),
      ),
      html("td", {}, roleControl(name, place, roles.get(name), reasons.get(name))),
    );
  const having = (role) => [...roles.values()].filter((each) => each === role).length;
  return [
    html(
      "p",
      { class: "note", id: "tally" },
      `${counted(having("release"), "column")} to release, ${having("keep")} to keep and ` +
        `${having("leave")} to leave out. Each is measured alone, with numbers and dates in ` +
        "bins. Together they can reveal much more.",
    ),
    having("release") === 0 && html("p", { class: "caution" }, "Choose a column to release."),
    table(
      ["Column", "Share of the secret revealed", "What that means", "What to do"],
      columns.map(row),
    ),
  ];
}

export function showSecret({ secret, roles, ranking, choices }) {
  region("secret", candidates(), () => [
    html("option", { value: "" }, secret.length ? "Another column" : "Choose a column"),
    optionsFor(candidates()),
  ]);
  const unmark = (name) => () =>
    choose((now) => ({ secret: now.secret.filter((each) => each !== name) }));
  region("secrets", [secret, ranking.refusal, ranking.result?.warnings, choices.settings], () =>
    secret.length > 0 && [
      html(
        "div",
        { class: "line" },
        "Secret:",
        secret.map((name) => chip(nameOf(name), unmark(name))),
      ),
      refusal(ranking),
      warnings(ranking.result?.warnings ?? []),
      settingsLine(FOR_TABLE, "coding", "Bin or pool values…"),
    ],
  );
  byId("ranked").hidden = !ranking.result;
  if (!ranking.result) return;
  region("ranking", [ranking, roles, byId("filter").value], () =>
    rankedColumns(ranking.result, new Map(roles)),
  );
}
