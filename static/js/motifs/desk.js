// The review desk. A decision shows at once and is saved in the background, in order.

import { card, say } from "./cards.js";
import { Refusal, call, element, latestOnly, matchPassage, pause, searchIndex } from "./common.js";
import { Text } from "./text.js";
import "./warm.js";

const byId = (id) => document.getElementById(id);
const given = JSON.parse(byId("desk-data").textContent);
const TALE = `tales/${given.id}/`;
const RETRY_MS = 2000;
const texts = [new Text(byId("original"), given.text, false)];
if (given.translation) texts.push(new Text(byId("translation"), given.translation, true));
const textOf = (place) => texts[Number(Boolean(place.in_translation))];
const latest = latestOnly();
const search = byId("find");

let saving = Promise.resolve();
let unsaved = 0;

function tell(message, trouble = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("trouble", trouble);
}

// Deciding twice gives the same labels, so a decision is sent again until it arrives. An undo is not.
async function deliver(path, body, repeatable) {
  for (;;) {
    try {
      return await call(TALE + path, body);
    } catch (error) {
      if (error instanceof Refusal || !repeatable) throw error;
      tell(say.offline, true);
      await pause(RETRY_MS);
    }
  }
}

function save(path, body, { repeatable = false, then = () => {} } = {}) {
  unsaved++;
  tell(say.saving);
  saving = saving.then(async () => {
    let reply = null;
    try {
      desk.confirmed = reply = await deliver(path, body, repeatable);
    } catch (error) {
      desk.failure = error instanceof Refusal ? error.message : say.failed;
    }
    if (--unsaved === 0) {
      desk.state = structuredClone(desk.confirmed);
      tell(desk.failure || say.saved, Boolean(desk.failure));
      desk.failure = "";
    }
    if (reply) then(reply);
    desk.draw();
  });
  return saving;
}

const desk = {
  state: structuredClone(given.state),
  confirmed: given.state,
  failure: "",
  suggestions: given.suggestions,
  found: [],
  list: given.suggestions.length || !given.state.labels.length ? "suggestions" : "labels",
  before: "suggestions", // The list to go back to from "found".
  at: { suggestions: 0, labels: 0, found: 0 },
  passage: null, // Selected by the reviewer.
  swapping: null,
  shown: null,
  subject: null, // The card that was current when the passage was selected.
  looking: null, // A search under way.

  labelOf: (code) => desk.state.labels.find((label) => label.motif.code === code),
  verdictOn: (code) => desk.labelOf(code)?.decisions.findLast((decision) => decision.mine)?.verdict,
  labels: () => desk.state.labels.filter((label) => ["accepted", "disputed"].includes(label.state)),
  items: () => (desk.list === "labels" ? desk.labels() : desk[desk.list]),
  current: () => desk.items()[Math.min(desk.at[desk.list], desk.items().length - 1)],
  quote: (place) => textOf(place).slice(place.start, place.end),
  attachLabel: () => (desk.swapping ? say.useInstead : desk.passage ? say.toPassage : say.toTale),

  // Where a motif would be attached: the reviewer's own selection wins over the evidence.
  placeOf(item) {
    const accepted = item?.decisions?.find((decision) => decision.end);
    const { start = 0, end = 0, in_translation = false } = desk.passage ?? accepted ?? desk.swapping ?? item ?? {};
    return { start, end, in_translation };
  },

  focus(item) {
    desk.at[desk.list] = Math.max(0, desk.items().indexOf(item));
    desk.shown = null;
    desk.draw(true);
  },

  move(by) {
    const item = desk.items()[desk.items().indexOf(desk.current()) + by];
    if (item) desk.focus(item);
  },

  show(place) {
    desk.shown = place.end ? place : null;
    desk.draw(true);
  },

  open(list) {
    if (desk.list !== "found") desk.before = desk.list;
    if (list !== "found") desk.swapping = null;
    desk.list = list;
    desk.focus(desk.current());
  },

  back() {
    latest(null, () => {});
    desk.passage = desk.subject = desk.looking = null;
    desk.found = [];
    search.value = "";
    search.blur();
    getSelection().removeAllRanges();
    desk.open(desk.list === "found" ? desk.before : desk.list);
  },

  decide(item, verdict, more = {}) {
    if (!item || (desk.list === "found" && verdict !== "accept")) return;
    const from = item === desk.subject ? desk.before : desk.list;
    const place = verdict === "accept" ? desk.placeOf(item) : {};
    const replaced = desk.swapping?.motif;
    const origin = from === "suggestions" ? "suggestion" : "manual";
    expect(item.motif, verdict, place);
    byId("last").textContent = `${say[`${verdict}Done`]}: ${item.motif.code} ${item.motif.caption}`;
    if (replaced && replaced.code !== item.motif.code) expect(replaced, "reject", {});
    const body = { motif: item.motif.code, verdict, origin, instead_of: replaced?.code, revision: given.revision };
    save("decide/", { ...body, ...place, ...more }, { repeatable: true });
    desk.back();
    if (from === "suggestions" || (desk.list === "suggestions" && !desk.isOpen(desk.current()))) desk.advance();
  },

  isOpen: (item) => item && !desk.verdictOn(item.motif.code) && desk.labelOf(item.motif.code)?.state !== "accepted",

  advance() {
    const next = desk.suggestions.slice(desk.at.suggestions).find(desk.isOpen) ?? desk.suggestions.find(desk.isOpen);
    desk.focus(next ?? desk.current());
  },

  rejectRest() {
    const rest = desk.list === "suggestions" ? desk.suggestions.filter(desk.isOpen) : [];
    if (!rest.length) return;
    for (const item of rest) expect(item.motif, "reject", {});
    byId("last").textContent = `${say.rejectDone}: ${rest.length}`;
    save("reject/", { motifs: rest.map((item) => item.motif.code) }, { repeatable: true });
    desk.draw();
  },

  withdraw: (decision) => save("withdraw/", { decision: decision.id }),

  undo() {
    if (!desk.state.can_undo) return;
    byId("last").textContent = "";
    const then = ({ undone }) => {
      const item = desk.items().find((each) => each.motif.code === undone);
      if (item) desk.focus(item);
    };
    save("undo/", {}, { then });
  },

  swap(item) {
    if (!item) return;
    const swapping = desk.list === "found" ? desk.swapping : { ...desk.placeOf(item), motif: item.motif };
    desk.look(call(`index/${item.motif.code}/`), ({ parent, children, siblings }) => {
      const groups = Object.entries({ parent, child: children, sibling: siblings });
      desk.swapping = swapping;
      return groups.flatMap(([relation, motifs]) => motifs.map((motif) => ({ motif, relation })));
    });
  },

  // The list opens at once, so that a key pressed meanwhile cannot decide on the card that it replaces.
  look(question, itemsOf = (motifs) => motifs.map((motif) => ({ motif }))) {
    if (desk.list !== "found") desk.found = [];
    const answered = question.catch((error) => (error instanceof Refusal ? error.message : say.failed));
    desk.looking = latest(answered, (answer) => {
      const failed = typeof answer === "string";
      byId("nothing").textContent = failed ? answer : say.nothing;
      desk.found = failed ? [] : itemsOf(answer);
      desk.at.found = 0;
      desk.looking = null;
      desk.draw(desk.list === "found");
    });
    byId("nothing").textContent = say.searching;
    desk.open("found");
  },

  async finish() {
    const waited = unsaved > 0;
    await saving;
    if (waited && byId("status").classList.contains("trouble")) return; // A failure is seen before leaving.
    if (!(await saveNote())) return;
    await save("finish/", { finished: true }, { repeatable: true });
    if (desk.state.finished) location.assign(byId("next").href);
  },

  draw(reveal = false) {
    const item = desk.current();
    const focused = byId("cards").contains(document.activeElement);
    byId("cards").replaceChildren(...desk.items().map((each) => card(each, desk)));
    if (focused) byId("cards").focus({ preventScroll: true });
    for (const tab of document.querySelectorAll("[data-list]")) {
      tab.setAttribute("aria-pressed", tab.dataset.list === desk.list);
    }
    for (const note of document.querySelectorAll("[data-empty]")) {
      note.hidden = note.dataset.empty !== desk.list || Boolean(item);
    }
    const decided = desk.suggestions.filter((each) => desk.verdictOn(each.motif.code)).length;
    byId("decided").textContent = `${decided}/${desk.suggestions.length}`;
    byId("label-count").textContent = desk.labels().length;
    byId("found-tab").hidden = !desk.found.length && desk.list !== "found";
    byId("suggest-now").hidden = desk.list !== "suggestions";
    byId("undo").disabled = !desk.state.can_undo;
    byId("reject-rest").hidden = desk.list !== "suggestions" || !desk.suggestions.some(desk.isOpen);
    byId("use-passage").hidden = !desk.subject || Boolean(desk.swapping);
    byId("subject").textContent = desk.subject?.motif.code;
    byId("context").hidden = !desk.passage && !desk.swapping;
    byId("context-kind").textContent = desk.swapping ? say.insteadOf : say.passage;
    byId("context-text").textContent = desk.swapping
      ? `${desk.swapping.motif.code} ${desk.swapping.motif.caption}`
      : desk.passage && desk.quote(desk.passage);
    const place = desk.shown ?? desk.placeOf(item);
    if (!texts.some((text) => text.selected())) for (const text of texts) text.mark(marksOn(text, place));
    if (reveal) {
      byId("cards").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
      if (!desk.passage) for (const text of texts) text.reveal();
    }
  },
};

// What the server is about to confirm.
function expect(motif, verdict, place) {
  if (!desk.labelOf(motif.code)) desk.state.labels.push({ motif, decisions: [] });
  const label = desk.labelOf(motif.code);
  const quote = place.end ? desk.quote(place) : "";
  label.decisions = [...label.decisions.filter((one) => !one.mine), { mine: true, verdict, quote, ...place }];
  if (label.decisions.length === 1) label.state = { accept: "accepted", reject: "rejected" }[verdict];
  desk.state.can_undo = true;
}

function marksOn(text, evidence) {
  const labelled = desk.labels().flatMap(({ motif, decisions }) =>
    decisions.map((one) => ({ ...one, kind: "labelled", title: `${motif.code} ${motif.caption}` })));
  const elsewhere = evidence.end > 0 && textOf(evidence) !== text;
  const echo = elsewhere && { ...text.counterpart(textOf(evidence), evidence), kind: "echo", title: say.about };
  return [...labelled, echo || { ...evidence, kind: "evidence" }]
    .filter((place) => place.end && textOf(place) === text)
    .map(({ start, end, kind, title }) => ({ start, end, kind, title }));
}

function searchPassage() {
  const text = Array.from(desk.quote(desk.passage)).slice(0, 2000).join("");
  const { passage } = desk;
  desk.look(matchPassage(text, passage.in_translation ? "en" : given.language, () => desk.passage === passage));
}

function takeSelection() {
  const passage = texts.map((text) => text.selected()).find(Boolean);
  if (!passage || JSON.stringify(passage) === JSON.stringify(desk.passage)) return;
  desk.passage = passage;
  if (desk.list !== "found") desk.subject = desk.current();
  desk.draw();
  if (!desk.swapping && !search.value.trim()) searchPassage();
}

let pointing = false;
let settle;
document.addEventListener("mousedown", () => (pointing = true));
document.addEventListener("mouseup", () => {
  pointing = false;
  takeSelection();
});
for (const { node } of texts) { // A click in the text lets go of the passage, as it does of the selection.
  node.onclick = () => desk.passage && getSelection().isCollapsed && !desk.swapping && !search.value && desk.back();
}
document.addEventListener("selectionchange", () => { // By touch or keyboard.
  clearTimeout(settle);
  settle = setTimeout(() => pointing || takeSelection(), 400);
});

search.addEventListener("input", () => {
  if (search.value.trim()) desk.look(searchIndex(search));
  else if (desk.passage) searchPassage();
  else {
    desk.back();
    search.focus();
  }
});

async function saveNote() {
  const field = byId("note");
  if (!field.value.trim()) return true;
  try {
    const note = await call(`${TALE}notes/`, { text: field.value });
    byId("notes").append(element("li", {}, element("b", {}, note.author), " ", element("span", { dir: "auto" }, note.text)));
    field.value = "";
    return true;
  } catch (error) {
    tell(error instanceof Refusal ? error.message : say.failed, true);
    return false;
  }
}

const KEYS = {
  a: () => desk.decide(desk.current(), "accept"),
  r: () => desk.decide(desk.current(), "reject"),
  s: () => desk.decide(desk.current(), "skip"),
  w: () => desk.swap(desk.current()),
  e: () => desk.swapping || desk.decide(desk.subject, "accept"),
  x: desk.rejectRest,
  u: desk.undo,
  j: () => desk.move(1),
  k: () => desk.move(-1),
  arrowdown: () => desk.move(1),
  arrowup: () => desk.move(-1),
  l: () => desk.open(desk.list === "labels" ? "suggestions" : "labels"),
  n: desk.finish,
  escape: desk.back,
  "/": () => search.select(),
};

// Keys can come before the results that they are meant for.
async function onceFound(action) {
  await desk.looking;
  if (desk.list === "found" && !desk.looking) action();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // On a Persian or Russian keyboard the keys keep their places.
  const latin = /^[ -~]+$/.test(event.key) && event.key !== "Process";
  const key = (latin ? event.key : event.code.replace("Key", "")).toLowerCase();
  let action = event.target.matches("input, textarea, select") ? null : KEYS[key];
  if (event.target === search) {
    action = { enter: () => onceFound(KEYS.a), escape: desk.back, arrowdown: KEYS.j, arrowup: KEYS.k }[key];
  }
  if (!action || (event.shiftKey && key.startsWith("arrow"))) return;
  event.preventDefault();
  const moves = /^(j|k|arrow.*)$/.test(key);
  if (event.repeat && !moves) return; // A key held down decides only once.
  if (desk.looking && desk.list === "found" && (moves || key === "a")) onceFound(action);
  else action();
});

for (const tab of document.querySelectorAll("[data-list]")) tab.onclick = () => desk.open(tab.dataset.list);
byId("undo").onclick = desk.undo;
byId("finish").onclick = desk.finish;
byId("reject-rest").onclick = desk.rejectRest;
byId("use-passage").onclick = KEYS.e;
byId("cancel").onclick = desk.back;
byId("note-form").onsubmit = (event) => {
  event.preventDefault();
  saveNote();
};
addEventListener("beforeunload", (event) => (unsaved || byId("note").value.trim()) && event.preventDefault());

async function suggestNow() {
  const button = byId("suggest-now");
  const stop = byId("stop");
  button.disabled = true;
  try {
    let job = await call("suggestions/", { tales: [given.id], all: true, download: false });
    stop.hidden = false;
    stop.onclick = () => call(`../jobs/${job.id}/cancel/`, {}).catch(() => {}); // It may have just ended.
    while (["queued", "running"].includes(job.state)) {
      tell(`${job.step || say.waiting}… ${job.total > 1 ? `${Math.floor((100 * job.done) / job.total)}%` : ""}`);
      await pause(500);
      job = await call(`../jobs/${job.id}/`);
    }
    desk.suggestions = await call(`${TALE}suggestions/`);
    desk.at.suggestions = 0;
    tell(job.error || (desk.suggestions.length ? "" : job.summary), Boolean(job.error));
    desk.open("suggestions");
    desk.advance();
  } catch (error) {
    tell(error instanceof Refusal ? error.message : say.failed, true);
  }
  button.disabled = false;
  stop.hidden = true;
}
byId("suggest-now").onclick = suggestNow;

if (desk.list === "suggestions") desk.advance();
else desk.draw(true);
for (const text of texts) text.node.scrollTop = 0; // A tale is read from its beginning.
if (innerWidth < 600) document.querySelector(".desk").scrollIntoView(); // A phone has no room for the menu too.
