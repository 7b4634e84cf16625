// Shows the current step, the way to the others, and the progress of the work.

import { byId, forgetRegions, html, region } from "./dom.js";
import { act, cancel, choose, connect } from "./server.js";
import { showBound } from "./step_bound.js";
import { showRelease } from "./step_release.js";
import { showSecret } from "./step_secret.js";
import { showTable } from "./step_table.js";

const STEPS = [showTable, showSecret, showBound, showRelease];
let shownStep = null;

STEPS.forEach((_, place) =>
  byId(`to-${place + 1}`).addEventListener("click", () => choose({ step: place + 1 })),
);
byId("back").addEventListener("click", () => choose({ step: shownStep - 1 }));
byId("next").addEventListener("click", () => choose({ step: shownStep + 1 }));
byId("cancel").addEventListener("click", cancel);
byId("resume").addEventListener("click", () => act("resume"));

/** A step can be shown once the steps before it are done. */
function lastOpenStep({ opening, ranking, roles, is_ready }) {
  if (!opening?.result) return 1;
  if (!ranking.result || !roles.some(([, role]) => role === "release")) return 2;
  return is_ready ? 4 : 3;
}

/** `progress` has a `share` if it is known how much is done. */
function showProgress(progress, isStopped) {
  const stage = progress ? `${progress.stage}…` : isStopped ? "The work was cancelled." : "";
  region("stage", stage, () => stage);
  byId("seconds").textContent = progress?.seconds > 1 ? `${progress.seconds} s` : "";
  if (progress?.share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = progress.share;
  const wasOnCancel = document.activeElement === byId("cancel");
  byId("progress").hidden = byId("cancel").hidden = !progress;
  byId("resume").hidden = !isStopped;
  if (wasOnCancel && isStopped) byId("resume").focus();
}

function onState(state) {
  const last = lastOpenStep(state);
  const step = Math.min(state.choices?.step ?? 1, last);
  // A new setting has the earlier steps done again. The page waits where it is until they are.
  const isWaiting = Boolean(state.progress) && step < shownStep && shownStep === state.choices.step;
  for (const section of document.querySelectorAll("section")) section.inert = isWaiting;
  showProgress(state.progress, state.is_stopped);
  if (isWaiting) return;
  for (let number = 1; number <= STEPS.length; number++) {
    byId(`step-${number}`).hidden = number !== step;
    byId(`to-${number}`).disabled = number > last;
    byId(`to-${number}`).ariaCurrent = number === step ? "step" : null;
  }
  byId("table-name").textContent = state.tables.find((table) => table.is_current)?.name ?? "";
  byId("back").hidden = step === 1;
  byId("next").hidden = step === STEPS.length;
  byId("next").disabled = step >= last;
  STEPS[step - 1](state);
  if (shownStep !== null && shownStep !== step) {
    byId(`step-${step}`).querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shownStep = step;
}

/** The text is empty once a request has succeeded. */
function onError(text) {
  if (text) forgetRegions();
  byId("alert").replaceChildren(...(text ? [html("p", {}, text)] : []));
}

connect({
  onState,
  onUpload: (share) => showProgress({ stage: "Copying the file", share }, false),
  onError,
});
