// The first step: opening a table, and seeing how it was read.

import { byId, cell, counted, html, listOf, nameOf, percent, region, table } from "./dom.js";
import { refusal, warnings, words } from "./messages.js";
import { act, upload, uploadFrom } from "./server.js";
import { FOR_TABLE, settingsLine } from "./settings.js";

uploadFrom(byId("file"), "table");
// A file that is dropped anywhere else would replace the page.
for (const event of ["dragover", "drop"]) addEventListener(event, (each) => each.preventDefault());
byId("drop").addEventListener("drop", (event) => upload("table", event.dataTransfer.files[0]));

function otherTables(tables) {
  const back = ({ name, is_current }, number) =>
    !is_current &&
      html("button", { click: () => act(`tables/${number}`) }, "Go back to ", cell(name));
  return tables.length > 1 && html("div", { class: "line" }, tables.map(back));
}

function howItWasRead(opening) {
  const read = opening.result;
  const detected = read?.detected.map((note, place) => [place ? "; " : "Detected: ", words(note)]);
  return [
    read &&
      html("h2", {}, `${counted(read.rows, "row")} and ${counted(read.columns.length, "column")}`),
    detected?.length > 0 && html("p", {}, detected, "."),
    refusal(opening),
    read && warnings(read.questions, "Question"),
    settingsLine(FOR_TABLE, "reading", "Change how the file is read…"),
  ];
}

function columnsOf({ columns, rows, sample_rows }) {
  const row = ({ name, kind, values, empty, examples }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", class: "name" }, cell(nameOf(name))),
      html("td", {}, kind),
      html("td", { class: "n" }, values.toLocaleString("en")),
      html("td", { class: "n" }, empty ? percent(empty, Math.ceil) : ""),
      html("td", { class: "examples" }, listOf(examples)),
    );
  return [
    sample_rows < rows &&
      html(
        "p",
        { class: "note" },
        `These figures and the previews are of a sample of ${counted(sample_rows, "row")}. ` +
          "The release reads every row.",
      ),
    table(["Column", "Read as", ["Values"], ["Empty"], "Commonest values"], columns.map(row)),
  ];
}

export function showTable({ tables, opening, choices }) {
  region("other-tables", tables, () => otherTables(tables));
  if (!opening) return;
  const read = opening.result;
  region("reading", [opening, choices.settings], () => howItWasRead(opening));
  region("columns", [read], () => read && columnsOf(read));
}
