// Shows leakbound's messages. Each option that a message names becomes a button that sets it.

import { byId, html } from "./dom.js";
import { act, choose, state } from "./server.js";
import {
  FOR_LATER_ROWS,
  FOR_TABLE,
  addSetting,
  askForSetting,
  describe,
  helpOf,
  optionIn,
  removeSetting,
  wordsFor,
} from "./settings.js";

const button = (label, click, title) => html("button", { click, title }, label);
const goTo = (step, label) => state.choices.step !== step && button(label, () => choose({ step }));

// Held-out rows can show a bound on parity with the fewest rows.
export const FIRST_CRITERION = { publish: "lift", features: "parity" };

/** A message may name a value as the way out, or as the cause if it is the one in force. */
function changeBound(name, value) {
  const chosen = name === "criterion" ? value : Number(value);
  if (value !== null && chosen !== state.choices[name]) {
    return button(`Use ${name}: ${value}`, () => choose({ [name]: chosen }));
  }
  return goTo(3, "Change the bound") || button("Change the bound", () => byId(name).focus());
}

/** The ways out that are choices on the page, and not settings. */
const CHOICES = {
  shuffle: () =>
    !state.choices.shuffle &&
    button("Write the rows in a random order", () => choose({ shuffle: true })),
  epsilon: (value) => changeBound("epsilon", value),
  criterion: (value) =>
    changeBound(
      "criterion",
      value === state.choices.criterion ? FIRST_CRITERION[state.choices.purpose] : value,
    ),
  secret: () => goTo(2, "Change the secret"),
  useful: () => goTo(2, "Change the columns"),
  drop: () => goTo(2, "Change the columns"),
  keep: () => goTo(2, "Change the columns"),
  target: () => goTo(3, "Change the target"),
  weight: () => html("span", {}, "The studio takes no table of counts, but the command does."),
  id: () => state.choices.purpose === "features" && goTo(3, "Choose the id"),
};

function shuffleFeatures() {
  choose({ later_shuffle: true });
  act("later-rows-retry");
}

/** A refusal may name a setting that is in force as its cause. */
const removalsFor = ({ name, column }, list) =>
  state.choices[list.choice]
    .filter((setting) => setting.name === name && (column === null || column === setting.column))
    .map((each) => button(`Do without ${describe(each)}`, () => removeSetting(list, each)));

function actionsFor({ name, column, value }, list) {
  if (list === FOR_LATER_ROWS && name === "shuffle" && !state.choices.later_shuffle) {
    return [button("Write the features in a random order", shuffleFeatures)];
  }
  if (Object.hasOwn(CHOICES, name)) return list === FOR_LATER_ROWS ? [] : [CHOICES[name](value)];
  const option = optionIn(list, name);
  if (!option) return [];
  const use = (text) => {
    const setting = { name, column, value: text };
    return button(`Use ${describe(setting)}`, () => addSetting(list, setting), helpOf(option));
  };
  if (option.is_switch) return [use("")];
  if (value !== null) return [use(value)];
  if (option.choices.length) return option.choices.map(use);
  return [button(`Set ${wordsFor(name)}…`, () => askForSetting(list, [option], column))];
}

export const words = (message) =>
  message.map((part) => (typeof part === "string" ? part : html("em", {}, describe(part))));

const mentionsIn = (message) => message.filter((part) => typeof part !== "string");

function box(tone, heading, message, list, more = []) {
  const all = [...more, ...mentionsIn(message).flatMap((mention) => actionsFor(mention, list))]
    .filter(Boolean);
  const actions = [...new Map(all.map((action) => [action.textContent, action])).values()];
  return html(
    "div",
    { class: `verdict message ${tone}`, role: tone === "bad" && "alert" },
    html("p", {}, html("strong", {}, `${heading}: `), words(message)),
    actions.length > 0 && html("div", { class: "line" }, actions),
  );
}

/** The refusal in an answer, if there is one. */
export function refusal(answer, list = FOR_TABLE) {
  if (!answer?.refusal) return null;
  // A message that names no option may be about the machine, such as a full disk.
  const canRetry = answer.refusal.length === 1 && !answer.command;
  const retry = canRetry && button("Try again", () => act("resume"));
  const removals = mentionsIn(answer.refusal).flatMap((mention) => removalsFor(mention, list));
  return box("bad", "Refused", answer.refusal, list, [...removals, retry]);
}

export const warnings = (messages, heading = "Warning") =>
  messages.map((message) => box("wary", heading, message, FOR_TABLE));

/** Warnings about a release that has been made, which no button can change any more. */
export const pastWarnings = (messages) =>
  messages.map((message) =>
    html(
      "div",
      { class: "verdict message wary" },
      html("p", {}, html("strong", {}, "Warning: "), words(message)),
    ),
  );

/** The facts of a summary, as the report lays them out. */
export function facts(all) {
  const fact = ({ label, lines }) =>
    html(
      "div",
      {},
      html("dt", {}, label),
      html("dd", {}, lines.map((line) => html("div", {}, words(line)))),
    );
  return html("dl", { class: "facts" }, all.map(fact));
}

export const notes = (messages) =>
  messages.map((message) => html("p", { class: "note" }, words(message)));
