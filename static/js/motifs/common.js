// What the motif pages share.

export const API = "/api/v1/motifs/";

// Strings among the children become text, never markup.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat().filter((child) => child !== false && child != null && child !== ""));
  return made;
}

// The server's own explanation of a refusal.
export class Refusal extends Error {}

export async function call(path, body, method = body ? "POST" : "GET") {
  const reply = await fetch(API + path, {
    method,
    keepalive: method !== "GET" && !path.startsWith("index/"), // A decision outlives a closed tab.
    headers: {
      "Content-Type": "application/json",
      "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value,
    },
    body: body && JSON.stringify(body),
  });
  if (reply.status >= 400 && reply.status < 500) throw new Refusal(Object.values(await reply.json()).join(" "));
  if (!reply.ok) throw new Error(reply.statusText);
  const text = await reply.text();
  return text ? JSON.parse(text) : null;
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// After a start the server takes seconds to load this search, and answers with nothing until it has.
// `wanted` says whether to go on asking.
export async function matchPassage(text, language, wanted) {
  const note = document.getElementById("loading");
  let found;
  while (!(found = await call("index/match/", { text, language, wait: false }).finally(() => (note.hidden = true)))) {
    if (!wanted()) return [];
    note.hidden = false;
    await pause(500);
  }
  return found;
}

// Replies can overtake one another; only that to the latest question is used.
export function latestOnly() {
  let latest = 0;
  return async (question, use) => {
    const mine = ++latest;
    const answer = await question;
    if (mine === latest) use(answer);
  };
}

const FEW = 5;
const PAUSE_MS = 200;

// By code or words. When few captions have the words and the typing has paused, by meaning as well.
export async function searchIndex(field) {
  const search = field.value;
  const found = await call(`index/search/?${new URLSearchParams({ search })}`);
  if (found.length >= FEW || /\p{Nd}/u.test(search) || (found.length && !/\S\s+\S/.test(search))) return found;
  await pause(PAUSE_MS);
  if (field.value !== search) return found;
  const meant = matchPassage(search, "", () => !found.length && field.value === search).catch(() => []);
  // While the model is still loading, the captions that were found do not wait for it.
  const late = new Promise((resolve) => found.length && setTimeout(resolve, 2 * PAUSE_MS, []));
  const more = await Promise.race([meant, late]);
  return [...found, ...more.filter((motif) => !found.some(({ code }) => code === motif.code))];
}

export const motifAddress = (code) => `/motifs/index/${code}/`;

export function pathLine(motif) {
  const steps = motif.path.map((step) => step.caption.replace(/\.$/, ""));
  return element("div", { class: "path", title: motif.path.map((step) => step.code).join(" › ") }, steps.join(" › "));
}
