// The review desk's state, and what changes it. A decision shows at once and is saved in the background.

import { card } from "./cards.js";
import { byId, call, isType, latestOnly, matchPassage, searchCaptions, showCount } from "./common.js";
import { saveNote } from "./notes.js";
import { outbox } from "./outbox.js";
import { TALE, explain, given, say } from "./page.js";
import { Text } from "./text.js";
import { types } from "./types.js";

export const texts = [new Text(byId("original"), given.text, false)];
if (given.translation) texts.push(new Text(byId("translation"), given.translation, true));
export const textOf = (place) => texts[Number(Boolean(place.in_translation))];
export const search = byId("find");
export const scope = () => ({ types: true, chapter: byId("chapter").value });
const latest = latestOnly();

// Resolves to the server's reply, or to nothing if it refused. The desk then goes back to the card of `motif`.
async function save(path, body, motif) {
  desk.steps += path === "undo/" ? -1 : 1;
  const { reply } = await outbox.send(TALE + path, body);
  if (reply) desk.confirmed = reply;
  else {
    byId("last").textContent = "";
    desk.confirmed = await call(`${TALE}labels/`).catch(() => desk.confirmed); // A colleague may have been quicker.
  }
  if (!outbox.waiting) desk.state = structuredClone(desk.confirmed);
  desk.goTo(reply ? reply.undone : motif?.code);
  return reply;
}

export const desk = {
  state: structuredClone(given.state),
  confirmed: given.state,
  steps: 0, // Taken on this page, and not undone.
  leaving: false,
  motifs: given.suggestions,
  get suggestions() {
    return types.arrange(desk);
  },
  found: [],
  total: 0, // How many captions match the search, shown or not.
  list: given.suggestions.length || given.state.labels.every(({ motif }) => isType(motif)) ? "suggestions" : "labels",
  before: "suggestions", // The list to go back to from "found".
  at: { suggestions: 0, labels: 0, found: 0 },
  passage: null, // Selected by the reviewer.
  choosing: false, // The arrow keys are moving the passage.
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
  halted: () => desk.leaving || outbox.trouble === "signedOut",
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

  goTo(code) {
    const item = desk.items().find((each) => each.motif.code === code);
    if (item) desk.focus(item);
    else desk.draw();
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
    desk.choosing = false;
    desk.found = [];
    search.value = "";
    search.blur();
    getSelection().removeAllRanges();
    desk.open(desk.list === "found" ? desk.before : desk.list);
  },

  decide(item, verdict, more = {}) {
    if (!item || desk.halted() || (desk.list === "found" && verdict !== "accept")) return;
    if (verdict === "accept" && item.motif.heading && !more.settles) return desk.descend(item);
    const from = item === desk.subject ? desk.before : desk.list;
    const whole = verdict !== "accept" || (isType(item.motif) && !desk.passage); // A type is the whole tale's.
    const place = whole ? {} : desk.placeOf(item);
    const replaced = desk.swapping?.motif;
    const origin = from === "suggestions" ? "suggestion" : "manual";
    const current = desk.suggestions[desk.at.suggestions];
    expect(item.motif, verdict, { ...place, doubtful: more.doubtful });
    announce(`${say[`${verdict}Done`]}: ${item.motif.code} ${item.motif.caption}`);
    if (replaced && replaced.code !== item.motif.code) expect(replaced, "reject", {});
    const body = { motif: item.motif.code, verdict, origin, instead_of: replaced?.code, revision: given.revision };
    save("decide/", { ...body, ...place, ...more }, item.motif);
    desk.stayOn(from !== "suggestions" && isType(item.motif) ? item : current);
    desk.back();
    if (from === "suggestions" || (desk.list === "suggestions" && !desk.isOpen(desk.current()) && !desk.awaitsChecklist())) desk.advance();
  },

  // A type that was looked up has no checklist until the server has sent it.
  awaitsChecklist: () => desk.current()?.episodes?.length === 0,

  // A checklist that comes or goes moves the cards below it.
  stayOn(item) {
    const at = desk.suggestions.findIndex((each) => each.motif.code === item?.motif.code);
    if (at >= 0) desk.at.suggestions = at;
  },

  // The passage and the search stay, for a further motif.
  attachAndStay(items) {
    if (desk.halted() || desk.list !== "found" || desk.swapping) return;
    const chosen = items.filter((item) => item && !item.motif.heading);
    const place = desk.placeOf(null);
    for (const { motif } of chosen) {
      expect(motif, "accept", place);
      save("decide/", { motif: motif.code, verdict: "accept", revision: given.revision, ...place });
    }
    announce(`${say.acceptDone}: ${chosen.map(({ motif }) => motif.code).join(", ")}`);
    desk.draw();
  },

  // The results, if the search is a list of their codes.
  pasted() {
    const typed = search.value.normalize("NFKC").toUpperCase().replace(/\s/g, "");
    const named = ({ motif }) => !motif.heading && typed.includes(motif.code.split(" ").at(-1));
    return desk.list === "found" && !desk.swapping && desk.found.length > 1 && desk.found.every(named) ? desk.found : [];
  },

  attachPasted() {
    desk.attachAndStay(desk.pasted());
    desk.back();
  },

  ownAcceptance: (item) => item && desk.labelOf(item.motif.code)?.decisions.findLast((one) => one.mine && one.verdict === "accept"),

  // Says one's acceptance again, with a change.
  amend(item, change) {
    if (desk.halted()) return;
    const own = Object.assign(desk.ownAcceptance(item), change);
    const { start, end, in_translation, doubtful, comment } = own;
    const origin = own.origin === "manual" || own.origin === "swap" || desk.list === "found" ? "manual" : "suggestion";
    const said = { start, end, in_translation, doubtful, comment, origin };
    save("decide/", { motif: item.motif.code, verdict: "accept", revision: given.revision, ...said }, item.motif);
    desk.draw();
  },

  doubt(item) {
    const own = desk.ownAcceptance(item);
    if (own) desk.amend(item, { doubtful: !own.doubtful });
    else desk.decide(item, "accept", { doubtful: true });
  },

  comment(item) {
    const own = desk.ownAcceptance(item);
    const comment = own ? prompt(`${say.comment}: ${item.motif.code}`, own.comment ?? "") : null;
    if (comment !== null) desk.amend(item, { comment });
  },

  // A colleague's verdict leaves a card open. A settlement, or a label that came with the tale, does not.
  isOpen: (item) => item && !desk.labelOf(item.motif.code)?.decisions.some((one) => one.mine || one.settles || !one.reviewer),
  undecided: () => (desk.list === "suggestions" ? desk.suggestions.filter((item) => !desk.labelOf(item.motif.code)) : []),

  advance() {
    const next = desk.suggestions.slice(desk.at.suggestions).find(desk.isOpen) ?? desk.suggestions.find(desk.isOpen);
    desk.focus(next ?? desk.current());
  },

  rejectRest() {
    const rest = desk.undecided();
    if (!rest.length || desk.halted()) return;
    for (const item of rest) expect(item.motif, "reject", {});
    announce(`${say.rejectDone}: ${rest.length}`);
    save("reject/", { motifs: rest.map((item) => item.motif.code) });
    desk.draw();
  },

  withdraw: (decision) => desk.halted() || save("withdraw/", { decision: decision.id }),

  // Before the first step on this tale comes the finishing of the tale before it.
  async undo() {
    if (desk.halted()) return;
    announce("");
    if (desk.steps <= 0 && byId("reopen")) {
      if (await outbox.drained()) byId("reopen").requestSubmit();
    } else if (desk.state.can_undo) save("undo/", {});
  },

  reopen: () => save("finish/", { finished: false }),

  async reveal() {
    if ((await saveNote()) && (await save("blind/", { blind: false }))) location.reload();
  },

  // A chapter or a range cannot be a label, so choosing it lists what it holds.
  descend(item) {
    desk.look(call(`index/${item.motif.code}/`).then(({ children }) => ({ motifs: children })));
  },

  searchPassage() {
    const text = Array.from(desk.quote(desk.passage)).slice(0, 2000).join("");
    const { passage } = desk;
    const found = matchPassage(text, passage.in_translation ? "en" : given.language, () => desk.passage === passage, scope().chapter);
    desk.look(found.then((motifs) => ({ motifs })));
  },

  showMore() {
    latest(searchCaptions(search.value, desk.found.length, scope()), ({ motifs }) => {
      desk.found.push(...motifs.map((motif) => ({ motif })));
      desk.draw();
    });
  },

  swap(item) {
    if (!item || isType(item.motif)) return;
    const swapping = desk.list === "found" ? desk.swapping : { ...desk.placeOf(item), motif: item.motif };
    desk.look(call(`index/${item.motif.code}/`), ({ parent, children, siblings }) => {
      const groups = Object.entries({ parent, child: children, sibling: siblings });
      desk.swapping = swapping;
      return groups.flatMap(([relation, motifs]) => motifs.map((motif) => ({ motif, relation })));
    });
  },

  // The list opens at once, so that a key pressed meanwhile cannot decide on the card that it replaces.
  look(question, itemsOf = ({ motifs }) => motifs.map((motif) => ({ motif }))) {
    if (desk.list !== "found") desk.found = [];
    desk.choosing = false;
    desk.looking = latest(question.catch(explain), (answer) => {
      const failed = typeof answer === "string";
      byId("nothing").textContent = failed ? answer : say.nothing;
      desk.found = failed ? [] : itemsOf(answer);
      desk.total = answer.total ?? 0;
      desk.at.found = 0;
      desk.looking = null;
      desk.draw(desk.list === "found");
    });
    byId("nothing").textContent = say.searching;
    desk.open("found");
  },

  // The reply is not drawn: it holds colleagues' verdicts, and the reviewer may yet undo the finishing.
  async finish() {
    if (desk.halted()) return;
    desk.leaving = true;
    const ready = (await outbox.drained()) && (await saveNote()); // A refusal is seen before leaving.
    desk.leaving = ready && !(await outbox.send(`${TALE}finish/`, { finished: true })).refused;
    if (!desk.leaving) return;
    const next = new URL(byId("next").href);
    next.searchParams.set("finished", given.id);
    location.assign(next);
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
    drawTypes();
    byId("attach-all").hidden = !desk.pasted().length;
    const decided = desk.suggestions.filter((each) => desk.verdictOn(each.motif.code)).length;
    byId("decided").textContent = `${decided}/${desk.suggestions.length}`;
    byId("label-count").textContent = desk.labels().length;
    byId("found-tab").hidden = !desk.found.length && desk.list !== "found";
    byId("suggest-now").hidden = desk.list !== "suggestions";
    byId("undo").disabled = !desk.state.can_undo && !byId("reopen");
    byId("blind").hidden = !desk.state.hidden;
    byId("choosing").hidden = !desk.choosing;
    if (!desk.state.finished) byId("reviewed")?.remove();
    showCount(desk.found.length, desk.list === "found" && !desk.looking ? desk.total : 0);
    byId("reject-rest").hidden = !desk.undecided().length;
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
      if (!desk.passage || desk.choosing) for (const text of texts) text.reveal();
    }
  },
};

function drawTypes() {
  const listed = desk.suggestions;
  const suggested = types.cards.filter((each) => each.rank);
  const weak = (each) => each.confidence !== null && each.confidence < given.good.motif;
  const typed = desk.labels().some(({ motif }) => isType(motif));
  const here = desk.list === "suggestions";
  byId("no-type").hidden = !here || typed || !suggested.length || suggested.some(types.isGood);
  byId("no-motif").hidden = !here || typed || !desk.motifs.length || !desk.motifs.every(weak);
  byId("more-types").hidden = !here || suggested.every((each) => listed.includes(each));
  for (const each of types.cards) if (listed.includes(each)) types.align(each);
}

types.onAligned = (change) => {
  const current = desk.suggestions[desk.at.suggestions];
  const waited = desk.list === "suggestions" && desk.awaitsChecklist();
  change();
  desk.stayOn(current);
  if (waited && !desk.isOpen(current)) desk.advance();
  else desk.draw();
};

// A decision that cannot be saved for now is not announced as made.
function announce(words) {
  byId("last").textContent = outbox.trouble ? "" : words;
}

outbox.onTrouble = () => {
  announce("");
  desk.draw();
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
    decisions.filter((one) => !one.overruled).map((one) => ({ ...one, kind: "labelled", code: `${one.doubtful ? "cf. " : ""}${motif.code}`, title: `${motif.code} ${motif.caption}` })));
  const elsewhere = evidence.end > 0 && textOf(evidence) !== text;
  const echo = elsewhere && { ...text.counterpart(textOf(evidence), evidence), kind: "echo", title: say.about };
  return [...labelled, echo || { ...evidence, kind: "evidence" }]
    .filter((place) => place.end && textOf(place) === text)
    .map(({ start, end, kind, title, code }) => ({ start, end, kind, title, code }));
}
