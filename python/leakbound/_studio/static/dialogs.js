// Asks the user a question in a dialog, which Escape closes.

import { html } from "./dom.js";

/** Calls `onYes` if the user presses the button that is labelled `yes`. */
export function ask({ title, body, yes, onYes, isRisky = false }) {
  const submit = (event) => {
    event.preventDefault();
    dialog.close();
    onYes();
  };
  // A risk is never taken by pressing Enter twice, since the focus starts on the other button.
  const buttons = html(
    "div",
    { class: "line" },
    html("button", { type: "submit", class: isRisky ? "risky" : "primary" }, yes),
    html("button", { type: "button", autofocus: isRisky, click: () => dialog.close() }, "Go back"),
  );
  const dialog = html(
    "dialog",
    { "aria-label": title, close: () => dialog.remove() },
    html("form", { submit }, html("h2", {}, title), body, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Asks before something is done against leakbound's advice. */
export function confirmOverride(title, reason, onYes) {
  const body = [html("p", {}, reason), html("p", {}, "The report will record this choice.")];
  ask({ title, body, yes: "Override, and record it", onYes, isRisky: true });
}
