// Compares a trial release with the true rows: a few rows side by side, and every distribution.

import { bar } from "./charts.js";
import { cell, counted, html, nameOf, percent } from "./dom.js";

function rowsSideBySide(columns) {
  const people = columns[0][1].map((_, person) => person);
  const pair = ([, before, after], person) => [
    html("td", { class: "true" }, cell(before[person])),
    html(
      "td",
      {},
      html(before[person] === after[person] ? "span" : "mark", {}, cell(after[person])),
    ),
  ];
  const names = columns.map(([name]) =>
    html("th", { colspan: 2, scope: "colgroup", class: "true" }, cell(nameOf(name))),
  );
  const sides = columns.map(() => [
    html("th", { scope: "col", class: "true" }, "true"),
    html("th", { scope: "col" }, "released"),
  ]);
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "region", "aria-label": "True and released rows" },
    html(
      "table",
      { class: "pairs" },
      html("thead", {}, html("tr", {}, names), html("tr", {}, sides)),
      html(
        "tbody",
        {},
        people.map((person) => html("tr", {}, columns.map((c) => pair(c, person)))),
      ),
    ),
  );
}

function distribution({ name, values, more_values }) {
  const most = Math.max(...values.flatMap(([, before, after]) => [before, after]));
  const row = ([value, before, after]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, cell(value)),
      html("td", {}, bar(before / most, "before"), bar(after / most)),
      html("td", { class: "n" }, `${percent(before)} → ${percent(after)}`),
    );
  return html(
    "figure",
    {},
    html("figcaption", {}, cell(nameOf(name))),
    html("table", {}, html("tbody", {}, values.map(row))),
    more_values > 0 && html("p", { class: "note" }, `and ${counted(more_values, "rarer value")}`),
  );
}

export function comparison({ rows, distributions }) {
  return [
    html("h2", {}, "True and released rows"),
    html(
      "p",
      { class: "note" },
      "These rows are from a trial, and the release is drawn afresh. Changed cells are marked.",
      rows.length > 6 && ` Scroll sideways for all ${rows.length} columns.`,
    ),
    rowsSideBySide(rows),
    html("h2", {}, "Each column, before and after"),
    html(
      "p",
      { class: "note" },
      "The grey bar is the true share, and the blue bar the released one.",
    ),
    html("div", { class: "distributions" }, distributions.map(distribution)),
  ];
}
