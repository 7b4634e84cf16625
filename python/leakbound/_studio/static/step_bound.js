// The third step: the purpose of the release, and its bound.

import { learnedCurve, trialCurve } from "./charts.js";
import { comparison } from "./comparison.js";
import {
  byId,
  chanceRange,
  counted,
  declared,
  html,
  listOf,
  optionsFor,
  percent,
  plainOptions,
  region,
  showValue,
} from "./dom.js";
import { FIRST_CRITERION, facts, notes, refusal, warnings } from "./messages.js";
import { choose, state } from "./server.js";
import { FOR_TABLE, settingsLine } from "./settings.js";

const KEPT = { groups: "Cells that stay as they are", kernel: "Rows that stay as they are" };
const LOST = {
  groups:
    "of the released cells differ from the true ones. Each column is shuffled within groups of " +
    "similar people, which changes cells at any ε.",
  kernel: "of the people are expected to swap their released values with someone else.",
};

const purposes = [...document.getElementsByName("purpose")];
const candidates = () => state.roles.map(([name]) => name);

for (const radio of purposes) {
  const chosen = { purpose: radio.value, criterion: FIRST_CRITERION[radio.value] };
  radio.addEventListener("change", () => choose(chosen));
}
for (const id of ["target", "person"]) {
  byId(id).addEventListener("change", () => choose({ [id]: candidates()[byId(id).value] ?? null }));
}
byId("criterion").append(...plainOptions(declared.criteria));
byId("criterion").addEventListener("change", ({ target }) => choose({ criterion: target.value }));
byId("slider").addEventListener("input", ({ target }) =>
  choose({ epsilon: state.points[target.value].epsilon }),
);
for (const id of ["epsilon", "alpha"]) {
  byId(id).addEventListener("change", ({ target }) => {
    if (target.reportValidity()) choose({ [id]: target.valueAsNumber });
  });
}

const tile = (heading, figure, sentence) =>
  html("div", {}, html("dt", {}, heading), html("dd", {}, html("b", {}, figure), sentence));

const note = (...words) => html("p", { class: "note" }, words);

/** `belief` is about the secret value whose chance has the widest range. */
const learnTile = (heading, belief, seen) =>
  belief &&
  tile(heading, chanceRange(belief), [
    "is the chance that a person's secret is ",
    listOf(belief.secret),
    `, to a reader who sees their ${seen}. Beforehand it is ${percent(belief.prior)}`,
    belief.given?.length > 0 && [
      ", among people whose kept cells are ",
      listOf(belief.given),
      ". Nothing bounds what the kept cells reveal",
    ],
    ". A reader who also knows some true values can learn more.",
  ]);

function meaningOfTrial(trial, { rows, sample_rows }) {
  return [
    html(
      "dl",
      { class: "tiles" },
      learnTile("What a reader could learn, in this trial", trial.belief, "released row"),
      tile("What is lost", percent(1 - trial.kept), LOST[trial.way]),
    ),
    note(
      "This trial is no guarantee. The release gets its own check, and its figures may differ.",
      sample_rows < rows &&
        ` The trial has only ${counted(sample_rows, "row")}. The whole table may reveal more ` +
          "within the same bound, lose less, or be released by another method.",
    ),
    warnings(trial.warnings),
    html(
      "details",
      {},
      html("summary", {}, "All figures of this trial, and whom it protects against"),
      note("What is called proven or certified here holds for the trial alone."),
      facts(trial.summary.facts),
      notes(trial.summary.notes),
    ),
  ];
}

function meaningOfEstimate(curve, place, target) {
  const { kept, groups, belief, reason } = curve.points[place];
  if (!belief) return refusal({ refusal: [reason ?? "No mechanism was found at this bound."] });
  return [
    html(
      "dl",
      { class: "tiles" },
      learnTile("What a reader could learn, as an estimate", belief, "features"),
      tile("What is lost", percent(Math.max(0, 1 - kept)), [
        "of what the columns tell about ",
        listOf([target]),
        `. Rows are released in ${counted(groups, "group")}.`,
      ]),
    ),
    note(
      "These estimates are no guarantee. They come from the rows that the trees learn from, and " +
        "on new rows a reader may learn more. The next step tests the bound on held-out rows. " +
        "Only then is there a mechanism, so there are no released rows to show here.",
    ),
    warnings(curve.warnings),
  ];
}

function showLearning(choices, isReady) {
  byId("nothing-to-learn").hidden = isReady || !candidates().includes(choices.target);
  byId("learning").hidden = choices.purpose !== "features";
  for (const [id, none] of [["target", "Choose a column"], ["person", "None"]]) {
    region(id, candidates(), () => [html("option", { value: "" }, none), optionsFor(candidates())]);
    const place = candidates().indexOf(choices[id]);
    showValue(id, place < 0 ? "" : place);
  }
}

export function showBound({ choices, is_ready, points, preview, opening, is_stopped }) {
  for (const radio of purposes) radio.checked = radio.value === choices.purpose;
  showLearning(choices, is_ready);
  byId("bound").hidden = !is_ready;
  if (!is_ready) return;

  const place = points.findIndex((point) => point.epsilon === choices.epsilon);
  const slider = byId("slider");
  slider.max = points.length - 1;
  showValue("slider", place);
  slider.setAttribute("aria-valuetext", `ε = ${choices.epsilon}`);
  showValue("epsilon", choices.epsilon);
  showValue("criterion", choices.criterion);
  showValue("alpha", choices.alpha);
  byId("order").hidden = choices.criterion !== "alpha-lift";

  const { result } = preview;
  const isLearned = choices.purpose === "features";
  region("curve", [isLearned, points, place, result?.chart], () => {
    if (isLearned) {
      return result ? learnedCurve(result.chart, place) : html("div", { class: "no-chart" });
    }
    const way = points.find((point) => point.way)?.way ?? "groups";
    return trialCurve(points, choices.epsilon, `${KEPT[way]}, at each ε`);
  });
  region("coding", choices.settings, () =>
    settingsLine(FOR_TABLE, "coding", "Bin or pool values…"),
  );
  region("meaning", [preview, place, is_stopped], () => {
    if (!result) {
      const waiting = is_stopped ? "The preview was cancelled." : "The preview is being made.";
      return refusal(preview) ?? note(waiting);
    }
    return isLearned
      ? meaningOfEstimate(result, place, choices.target)
      : meaningOfTrial(result, opening.result);
  });
  region("comparison", [result?.rows, result?.distributions], () =>
    result?.rows && comparison(result),
  );
}
