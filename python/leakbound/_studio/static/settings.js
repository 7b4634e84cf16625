// Lists, adds and removes settings. A setting is one use of an option that the library declares.

import { ask, confirmOverride } from "./dialogs.js";
import { declared, html, nameOf, optionsFor, plainOptions } from "./dom.js";
import { act, choose, state } from "./server.js";

/** Each list of settings: the choice that holds it, and the groups of options that it takes. */
export const FOR_TABLE = { choice: "settings", groups: ["reading", "coding"] };
export const FOR_LATER_ROWS = { choice: "later_settings", groups: ["reading", "applying"] };

export const wordsFor = (name) => name.replaceAll("_", " ");
export const helpOf = (option) => option.help.replaceAll("`", "");

export const optionIn = (list, name) =>
  declared.settings.find((option) => option.name === name && list.groups.includes(option.group));

export function describe({ name, column, value }) {
  const subject = wordsFor(name) + (column === null ? "" : ` (${nameOf(column)})`);
  return value ? `${subject}: ${value}` : subject;
}

function replace(list, setting, added) {
  const isOther = (each) => each.name !== setting.name || each.column !== setting.column;
  choose((choices) => ({ [list.choice]: [...choices[list.choice].filter(isOther), ...added] }));
  if (list === FOR_LATER_ROWS && state.orders.at(-1)?.refusal) act("later-rows-retry");
}

export const removeSetting = (list, setting) => replace(list, setting, []);

export function addSetting(list, setting) {
  const option = optionIn(list, setting.name);
  const add = () => replace(list, setting, [setting]);
  if (option.is_override) confirmOverride("Override this refusal?", `${helpOf(option)}.`, add);
  else add();
}

/** The controls for one option, and a function that reads a setting from them. */
function fieldsFor(option, chosenColumn) {
  const names = state.opening.result?.columns.map((column) => column.name) ?? [];
  const isByPosition = option.placeholder.startsWith("N=");
  const column = isByPosition
    ? html("input", { type: "number", min: 1, required: true, value: chosenColumn })
    : html(
        "select",
        { required: !option.placeholder.startsWith("[") },
        option.placeholder.startsWith("[") && html("option", { value: "" }, "Every column"),
        optionsFor(names),
      );
  if (!isByPosition && names.includes(chosenColumn)) column.value = names.indexOf(chosenColumn);
  const value = option.choices.length
    ? html("select", {}, plainOptions(option.choices))
    : html("input", { required: true, placeholder: option.placeholder.split(/=\]?/).pop() });
  const columnOf = () => (isByPosition ? column.value : (names[column.value] ?? null));
  return {
    controls: [
      html("p", { class: "note" }, `${helpOf(option)}.`),
      option.is_by_column && html("label", {}, isByPosition ? "Column number" : "Column", column),
      !option.is_switch && html("label", {}, "Value", value),
    ].filter(Boolean),
    read: () => ({
      name: option.name,
      column: option.is_by_column ? columnOf() : null,
      value: option.is_switch ? "" : value.value,
    }),
  };
}

/** Asks for one of `options`, and for its value. */
export function askForSetting(list, options, chosenColumn = null) {
  const holder = html("div");
  let fields;
  const show = () => {
    fields = fieldsFor(options[which.value], chosenColumn);
    holder.replaceChildren(...fields.controls);
  };
  const which = html("select", { change: show }, optionsFor(options.map((o) => wordsFor(o.name))));
  show();
  ask({
    title: "Add a setting",
    body: [html("label", {}, "Setting", which), holder],
    yes: "Use it",
    onYes: () => addSetting(list, fields.read()),
  });
}

export function chip(text, onRemove) {
  const remove = html("button", { "aria-label": `Remove ${text}`, click: onRemove }, "✕");
  return html("span", { class: "chip" }, html("bdi", {}, text), remove);
}

/** The settings that are in force, and a button that adds one of `group`. */
export function settingsLine(list, group, label) {
  const options = declared.settings.filter((option) => option.group === group);
  const id = `add-${list.choice}-${group}`;
  return html(
    "div",
    { class: "line" },
    html("button", { id, click: () => askForSetting(list, options) }, label),
    state.choices[list.choice].map((each) =>
      chip(describe(each), () => removeSetting(list, each)),
    ),
  );
}
