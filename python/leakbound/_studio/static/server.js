// Talks to the studio. Each answer is the whole state, which the page then shows.

import { declared } from "./dom.js";

const POLL_MILLISECONDS = 250;
const UNREACHABLE = "The studio does not answer. If it has ended, run leakbound studio again.";
const token = new URLSearchParams(location.search).get("token");

export let state = null;
let listeners;
let queue = Promise.resolve();
let uploading = null;
let poll;
let unanswered = 0;

export const address = (path, more = {}) => `/${path}?${new URLSearchParams({ token, ...more })}`;

function exchange(method, url, body) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    if (body instanceof File) {
      uploading = request;
      request.upload.onprogress = ({ loaded, total }) => listeners.onUpload(loaded / total);
    } else if (body) {
      request.setRequestHeader("Content-Type", "application/json");
    }
    request.onload = () => {
      if (request.status === 200) return resolve(JSON.parse(request.responseText));
      const isPlain = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      reject(new Error(isPlain ? request.responseText : `The studio says: ${request.statusText}`));
    };
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onabort = () => resolve(state);
    request.send(body);
  });
}

/** Requests go one after another, so that an old answer never replaces a newer one. */
function send(method, path, bodyOf = () => null, query = {}) {
  unanswered++;
  queue = queue.then(async () => {
    clearTimeout(poll);
    try {
      // The studio releases nothing if its choices are no longer those that this page has seen.
      const url = address(path, { ...query, seen: state?.version ?? "" });
      state = await exchange(method, url, bodyOf());
      if (method === "POST") listeners.onError("");
    } catch (error) {
      listeners.onError(error.message);
      // If the studio has gone, the page stops asking it for progress.
      if (method === "GET" && state) state = { ...state, progress: null };
      if (method === "POST") refresh();
    }
    uploading = null;
    // Until the last answer has come, the controls are ahead of the state.
    if (--unanswered > 0) return;
    if (state?.progress) poll = setTimeout(refresh, POLL_MILLISECONDS);
    if (state) listeners.onState(state);
  }).catch(reportError);
}

const refresh = () => send("GET", "state");

export function connect(given) {
  listeners = given;
  refresh();
  // Another tab may have changed the choices meanwhile.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}

export const act = (action) => send("POST", action);

/** `changes` may be a function of the choices, as they are once earlier changes have been made. */
export function choose(changes) {
  const bodyOf = () =>
    JSON.stringify(typeof changes === "function" ? changes(state.choices) : changes);
  send("POST", "choices", bodyOf);
}

export function upload(action, file) {
  if (!file) return;
  if (file.size <= declared.most_upload_bytes) {
    send("POST", action, () => file, { name: file.name });
    return;
  }
  listeners.onError(
    `${file.name} is larger than ${declared.most_upload_bytes / 2 ** 30} GiB, the limit on ` +
      "uploads. Name a file of any size on the command line: leakbound studio FILE",
  );
}

/** Uploads the file that a control is given. The same file can then be chosen once more. */
export function uploadFrom(control, action) {
  control.addEventListener("change", () => {
    upload(action, control.files[0]);
    control.value = "";
  });
}

export const cancel = () => (uploading ? uploading.abort() : act("cancel"));
