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

export const byId = (id) => document.getElementById(id);

// The server's own explanation of a refusal.
export class Refusal extends Error {}

// The session has ended, or is now somebody else's.
export class SignedOut extends Refusal {}

// Signing in renews the token, so the one that came with the page may be too old.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

async function request(path, body, method = body ? "POST" : "GET", headers = {}) {
  const reply = await fetch(API + path, {
    method,
    keepalive: method !== "GET" && !path.startsWith("index/"), // A decision outlives a closed tab.
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), ...headers },
    body: body && JSON.stringify(body),
  });
  if (reply.status >= 400 && reply.status < 500) {
    const Kind = [401, 403].includes(reply.status) ? SignedOut : Refusal;
    throw new Kind(Object.values(await reply.json()).join(" "));
  }
  if (!reply.ok) throw new Error(reply.statusText);
  return reply;
}

export async function call(...given) {
  const text = await (await request(...given)).text();
  return text ? JSON.parse(text) : null;
}

// Safari ends the composition before it sends the Enter that confirmed it, but still gives it this code.
export const isComposing = (event) => event.isComposing || (event.keyCode === 229 && isTyping(event));
export const isTyping = (event) => event.target.matches("input, textarea, select");

// On a Persian or Russian keyboard the keys keep their places.
export function keyOf(event) {
  const latin = /^[ -~]+$/.test(event.key) && event.key !== "Process";
  return (latin ? event.key : event.code.replace("Key", "")).toLowerCase();
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// After a start the server takes seconds to load this search, and answers with nothing until it has.
// `wanted` says whether to go on asking.
export async function matchPassage(text, language, wanted, chapter = "") {
  const note = document.getElementById("loading");
  let found;
  while (!(found = await call("index/match/", { text, language, chapter, wait: false }).finally(() => (note.hidden = true)))) {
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

// The captions that match, from `offset` on, and how many there are in all.
export async function searchCaptions(search, offset = 0, scope = {}) {
  const reply = await request(`index/search/?${new URLSearchParams({ search, offset, ...scope })}`);
  return { motifs: await reply.json(), total: Number(reply.headers.get("X-Total-Count")) };
}

// By code or words. When few captions have the words and the typing has paused, by meaning as well.
export async function searchIndex(field, scope = {}) {
  const search = field.value;
  const found = await searchCaptions(search, 0, scope);
  const { motifs, total } = found;
  if (total >= FEW || /\p{Nd}/u.test(search) || (total && !/\S\s+\S/.test(search))) return found;
  await pause(PAUSE_MS);
  if (field.value !== search) return found;
  const meant = matchPassage(search, "", () => !total && field.value === search, scope.chapter).catch(() => []);
  // While the model is still loading, the captions that were found do not wait for it.
  const late = new Promise((resolve) => total && setTimeout(resolve, 2 * PAUSE_MS, []));
  const more = await Promise.race([meant, late]);
  return { motifs: [...motifs, ...more.filter((motif) => !motifs.some(({ code }) => code === motif.code))], total };
}

// Says so when a search has more matches than it shows.
export function showCount(shown, total) {
  byId("more").hidden = shown >= total;
  byId("shown").textContent = shown;
  byId("total").textContent = total;
}

export const isType = ({ code }) => /^(ATU|Type) /.test(code);
export const motifAddress = (code) => `/motifs/${isType({ code }) ? "types" : "index"}/${encodeURIComponent(code)}/`;

export function pathLine(motif) {
  const steps = motif.path.map((step) => step.caption.replace(/\.$/, ""));
  return element("div", { class: "path", title: motif.path.map((step) => step.code).join(" › ") }, steps.join(" › "));
}
