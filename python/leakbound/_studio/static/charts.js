// The charts that move with the user's choices. They have the colours of the report's charts.

import { html, percent, svg } from "./dom.js";

export function bar(share, kind = "") {
  const filled = html("span", { class: kind });
  filled.style.width = `${100 * Math.min(1, share)}%`;
  return html("span", { class: "track", "aria-hidden": "true" }, filled);
}

/** The share that each trial kept. The points are evenly spaced, as the slider's steps are. */
export function trialCurve(points, chosen, title) {
  const [left, right, top, bottom] = [46, 476, 34, 214];
  const x = (place) => left + 20 + ((right - left - 40) * place) / (points.length - 1);
  const y = (share) => bottom - (bottom - top) * share;
  const known = points.map((point, place) => ({ ...point, place })).filter((p) => p.kept !== null);
  const gridLine = (share) => [
    svg(
      "line",
      { x1: left, x2: right, y1: y(share), y2: y(share), class: share ? "grid" : "axis" },
    ),
    svg("text", { x: left - 8, y: y(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
  ];
  const tick = ({ epsilon }, place) =>
    svg("text", { x: x(place), y: bottom + 20, "text-anchor": "middle" }, String(epsilon));
  const dot = ({ epsilon, kept, place }) =>
    svg(
      "circle",
      { cx: x(place), cy: y(kept), r: 3, class: epsilon === chosen ? "chosen" : "dot" },
    );
  const values = known.map((point) => `${percent(point.kept)} at ${point.epsilon}`).join(", ");
  return svg(
    "svg",
    { viewBox: "0 0 490 244", role: "img", class: "trials", "aria-label": `${title}: ${values}` },
    svg("text", { x: 0, y: 14 }, title),
    [0, 0.25, 0.5, 0.75, 1].map(gridLine),
    points.map(tick),
    svg("polyline", { points: known.map((p) => `${x(p.place)},${y(p.kept)}`).join(" ") }),
    known.map(dot),
  );
}

/** The chart that `leakbound curve` drew, with a ring on its point at position `chosen`. */
export function learnedCurve(chart, chosen) {
  // This is the only markup that the page is sent. The library has escaped all text in it.
  const drawn = new DOMParser().parseFromString(chart, "image/svg+xml").documentElement;
  drawn.querySelectorAll("circle")[chosen]?.classList.add("chosen");
  return document.importNode(drawn, true);
}
