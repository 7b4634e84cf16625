// The last step: making the release, and downloading its files.

import { confirmOverride } from "./dialogs.js";
import {
  byId,
  cell,
  counted,
  declared,
  html,
  listOf,
  plainOptions,
  region,
  showValue,
} from "./dom.js";
import { facts, notes, pastWarnings, refusal } from "./messages.js";
import { act, address, choose, state, uploadFrom } from "./server.js";
import { FOR_LATER_ROWS, describe, settingsLine } from "./settings.js";

// For each kind of file: what it is, and whether it is confidential.
const OUTPUTS = {
  protect: ["The released table.", false],
  design: ["The mechanism, which makes the features. It was trained on the secrets.", true],
  release: ["The features: a row for each later row.", false],
};
const FILES = {
  report: ["The report, for whoever signs the release off.", true],
  public_report: ["The form of the report that can go with the release.", false],
  command: ["The command that repeats it. It names what the public form leaves out.", true],
};

const boundOf = ({ criterion, alpha, epsilon }) =>
  `${criterion}${alpha ? ` of order ${alpha}` : ""} at most ${epsilon}`;
const isOfLaterRows = (order) => order.command === "release";

for (const id of ["ending", "later-ending"]) {
  byId(id).append(...plainOptions(declared.endings));
  byId(id).addEventListener("change", ({ target }) => choose({ ending: target.value }));
}
byId("shuffle").addEventListener("change", ({ target }) => choose({ shuffle: target.checked }));
byId("later-shuffle").addEventListener("change", ({ target }) =>
  choose({ later_shuffle: target.checked }),
);
uploadFrom(byId("later-file"), "later-rows");
byId("release").addEventListener("click", ({ target }) => {
  if (target.ariaDisabled === "true") return;
  if (!state.was_released) return act("release");
  confirmOverride(
    "Release this table again?",
    "Two releases of the same people can together reveal far more than either, so hand over only " +
      "one. Learning again also spends the held-out rows again, which weakens the confidence.",
    () => act("release-again"),
  );
});

/** All that the release will be made with. */
function shownRequest({ command, options, settings, overrides }, columns) {
  const line = (label, value) => html("div", {}, html("dt", {}, label), html("dd", {}, value));
  const named = (label, names) => names?.length > 0 && line(label, listOf(names, Infinity));
  return html(
    "dl",
    { class: "facts" },
    named("Secret", options.secret),
    named("Target", options.target),
    named("Id", options.id && [options.id]),
    named(command === "design" ? "Learn from" : "Release", columns.release),
    named("Keep", columns.keep),
    named("Leave out", columns.leave),
    settings.length > 0 &&
      line("Settings", settings.map((setting) => html("div", {}, describe(setting)))),
    line("Bound", boundOf(options)),
    overrides.length > 0 &&
      line("Overrides", overrides.map(({ text }) => html("div", { class: "caution" }, text))),
  );
}

function downloads({ number, command, result }) {
  const item = ([kind, [meaning, isConfidential]]) =>
    html(
      "li",
      {},
      html(
        "a",
        { href: address(`releases/${number}/${kind}`), download: true },
        cell(result.files[kind]),
      ),
      html("span", { class: "note" }, meaning),
      isConfidential && html("span", { class: "badge secret" }, "Confidential"),
    );
  const kinds = Object.entries({ output: OUTPUTS[command], ...FILES });
  return html("ul", { class: "downloads" }, kinds.map(item));
}

/** The report is loaded only when it is asked for. */
function reportFrame(number) {
  const frame = html("iframe", { title: "The confidential report", sandbox: true });
  const toggle = ({ target }) => {
    if (frame.isConnected) return;
    frame.src = address(`releases/${number}`);
    target.append(frame);
  };
  return html("details", { toggle }, html("summary", {}, "Read the confidential report here"));
}

function headline({ command, options, result }) {
  if (command === "design") return `A mechanism was learned, with ${boundOf(options)}.`;
  const { table, mechanism } = options;
  const rows = counted(result.rows, "row");
  return command === "protect"
    ? `${rows} were released, with ${boundOf(options)}.`
    : [`Features were made for ${rows} of `, cell(table), ", by ", cell(mechanism), "."];
}

function made(order) {
  const { summary, warnings, overrides, command } = order.result;
  const isStale = !isOfLaterRows(order) && !order.is_as_chosen;
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(command);
    target.textContent = "Copied";
  };
  return html(
    "article",
    {},
    html(
      "div",
      { class: `verdict ${isStale || overrides.length || warnings.length ? "wary" : "good"}` },
      html("p", { class: "lead", role: "status" }, html("strong", {}, headline(order))),
      isStale && html("p", {}, "The choices have changed since. These files are as they were."),
      overrides.map(({ text }) => html("p", {}, "Recorded in the report: ", text)),
      downloads(order),
    ),
    pastWarnings(warnings),
    html(
      "details",
      { open: order.command !== "design" },
      html("summary", {}, "What is proven, and for whom"),
      facts(summary.facts),
      notes(summary.notes),
    ),
    reportFrame(order.number),
    html("h3", {}, "The command that repeats it"),
    html("pre", {}, html("code", {}, command)),
    html(
      "div",
      { class: "line" },
      html("button", { click: copy }, "Copy the command"),
      html(
        "span",
        { class: "note" },
        "Run it beside the table. Each run is a new release, and replaces files with these names.",
      ),
    ),
  );
}

function heldBack(name) {
  const risk = "Two draws together can reveal more than the bound allows, so hand over only one.";
  const click = () => confirmOverride("Draw them again?", risk, () => act("later-rows-again"));
  return html(
    "div",
    { class: "verdict message bad", role: "alert" },
    html("p", {}, "The rows of ", cell(name), " have been released already. ", risk),
    html("div", { class: "line" }, html("button", { click }, "Draw them again…")),
  );
}

function showButton(isLearned, isMade, isBusy) {
  const button = byId("release");
  button.textContent = isLearned ? "Learn and certify" : "Release the table";
  // A button that is disabled outright would lose the keyboard's focus.
  button.ariaDisabled = isMade || isBusy;
  const once = isLearned ? "This tests the held-out rows, once." : "This draws the release, once.";
  byId("release-note").textContent = isMade ? "It has been made with these choices." : once;
}

export function showRelease(now) {
  const { choices, request, columns, held_back } = now;
  const isLearned = choices.purpose === "features";
  const orders = now.orders.map((order, number) => ({ ...order, number }));
  const all = orders.filter((order) => order.result && !isOfLaterRows(order));
  const current = all.find((order) => order.is_shown);
  const last = orders.at(-1);
  const refused = (ofLaterRows) =>
    (last?.refusal && isOfLaterRows(last) === ofLaterRows ? last : null);

  region("request", [request, columns], () => shownRequest(request, columns));
  byId("publishing").hidden = isLearned;
  byId("shuffle").checked = choices.shuffle;
  byId("later-shuffle").checked = choices.later_shuffle;
  for (const id of ["ending", "later-ending"]) showValue(id, choices.ending);
  showButton(
    isLearned,
    Boolean(current?.is_as_chosen),
    Boolean(last && !last.result && !last.refusal),
  );
  region("release-refusal", [refused(false)], () => refusal(refused(false)));
  region("release-made", [current], () => current && made(current));

  byId("later").hidden = current?.command !== "design";
  region("later-refusal", [refused(true), held_back, choices.later_settings], () => [
    held_back && heldBack(held_back),
    refusal(refused(true), FOR_LATER_ROWS),
    (refused(true) || held_back || choices.later_settings.length > 0) &&
      settingsLine(FOR_LATER_ROWS, "reading", "Change how the file is read…"),
  ]);
  const features = orders.filter((order) => order.result && isOfLaterRows(order)).reverse();
  region("features-made", features, () => features.map(made));
  const others = all.filter((order) => order !== current).reverse();
  region("earlier", others, () =>
    others.length > 0 && [html("h2", {}, "Other releases of this table"), others.map(made)],
  );
}
