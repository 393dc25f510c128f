// Sends the reviewer's steps in order. The browser keeps each until the server has answered it, even across a reload.

import { Refusal, SignedOut, byId, call, pause } from "./common.js";
import { given, say, tell } from "./page.js";

const RETRY_MS = 2000;
const PREFIX = `unsaved ${given.user} ${given.joined} `;

let sending = Promise.resolve();
let made = 0;

export const outbox = {
  waiting: 0,
  trouble: null, // "offline" or "signedOut" while the first step in line cannot be saved.
  refusal: "",
  onTrouble() {},

  // Resolves to { reply } once the step is saved, or to { refused: true }.
  send(path, body, method = "POST") {
    const key = [Date.now(), String(made++).padStart(6, "0"), ...crypto.getRandomValues(new Uint32Array(2))].join("-");
    localStorage.setItem(PREFIX + key, JSON.stringify({ path, body, method }));
    return enqueue(key, { path, body, method });
  },

  // Sends what earlier pages left unsaved.
  resume() {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).sort();
    return Promise.all(names.map((name) => enqueue(name.slice(PREFIX.length), JSON.parse(localStorage.getItem(name)))));
  },

  // Resolves to whether everything that is waiting now was saved.
  async drained() {
    if (!outbox.waiting) return true;
    await sending;
    return !outbox.refusal;
  },
};

function report(trouble) {
  if (trouble === outbox.trouble) return;
  outbox.trouble = trouble;
  byId("signed-out").hidden = trouble !== "signedOut";
  tell({ offline: say.offline, signedOut: say.unsaved }[trouble] ?? say.saving, Boolean(trouble));
  outbox.onTrouble();
}

// The key lets the server tell a step that is sent again from a new one.
async function deliver(key, { path, body, method }) {
  for (;;) {
    try {
      return { reply: await call(path, body, method, { "Idempotency-Key": key, "X-User-Id": given.user }) };
    } catch (error) {
      if (error instanceof Refusal && !(error instanceof SignedOut)) {
        outbox.refusal = error.message;
        return { refused: true };
      }
      report(error instanceof SignedOut ? "signedOut" : "offline");
      await pause(RETRY_MS);
    }
  }
}

function enqueue(key, step) {
  if (outbox.waiting++ === 0) {
    outbox.refusal = "";
    tell(say.saving);
  }
  sending = sending.then(async () => {
    const result = await deliver(key, step);
    localStorage.removeItem(PREFIX + key);
    report(null);
    if (--outbox.waiting === 0) tell(outbox.refusal || say.saved, Boolean(outbox.refusal));
    return result;
  });
  return sending;
}

addEventListener("beforeunload", (event) => outbox.waiting && event.preventDefault());
