// The review desk: its keys and buttons, and its start.

import { byId, call, isComposing, isTyping, keyOf, searchIndex } from "./common.js";
import { outbox } from "./outbox.js";
import { TALE } from "./page.js";
import { choose, choosingAction } from "./passages.js";
import { desk, scope, search, texts } from "./state.js";
import "./suggest.js";
import { types } from "./types.js";
import "./warm.js";

const KEYS = {
  a: () => desk.decide(desk.current(), "accept"),
  r: () => desk.decide(desk.current(), "reject"),
  s: () => desk.decide(desk.current(), "skip"),
  c: () => desk.doubt(desk.current()),
  m: () => desk.comment(desk.current()),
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
  p: choose,
  escape: desk.back,
  "/": () => search.select(),
};

// Keys can come before the results that they are meant for.
async function onceFound(action) {
  await desk.looking;
  if (desk.list === "found" && !desk.looking) action();
}

function actionOf(key, event) {
  const stay = () => desk.attachAndStay([desk.current()]);
  if (event.target === search) {
    const attach = () => (desk.pasted().length ? desk.attachPasted() : KEYS.a());
    return { enter: () => onceFound(event.shiftKey ? stay : attach), escape: desk.back, arrowdown: KEYS.j, arrowup: KEYS.k }[key];
  }
  if (isTyping(event)) return null;
  if (key === "a" && event.shiftKey && desk.list === "found") return stay;
  return choosingAction(key, event) ?? (event.shiftKey && key.startsWith("arrow") ? null : KEYS[key]);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return;
  const key = keyOf(event);
  const action = actionOf(key, event);
  if (!action) return;
  event.preventDefault();
  const moves = /^(j|k|arrow.*)$/.test(key);
  if (event.repeat && !moves) return; // A key held down decides only once.
  if (desk.looking && desk.list === "found" && !desk.choosing && (moves || key === "a")) onceFound(action);
  else action();
});

search.addEventListener("input", () => {
  if (search.value.trim()) desk.look(searchIndex(search, scope()));
  else if (desk.passage) desk.searchPassage();
  else {
    desk.back();
    search.focus();
  }
});

byId("chapter").onchange = () => (search.value.trim() || desk.passage) && search.dispatchEvent(new Event("input"));
byId("version")?.addEventListener("change", ({ target }) => {
  document.querySelectorAll(".version").forEach((text, at) => (text.hidden = at !== target.selectedIndex));
});
byId("attach-all").onclick = desk.attachPasted;
byId("more-types").onclick = () => {
  types.unfolded = true;
  desk.focus(desk.suggestions.find(desk.isOpen));
};

for (const tab of document.querySelectorAll("[data-list]")) tab.onclick = () => desk.open(tab.dataset.list);
byId("undo").onclick = desk.undo;
byId("finish").onclick = desk.finish;
byId("unfinish")?.addEventListener("click", desk.reopen);
byId("reveal").onclick = desk.reveal;
byId("reject-rest").onclick = desk.rejectRest;
byId("use-passage").onclick = KEYS.e;
byId("cancel").onclick = desk.back;
byId("more").querySelector("button").onclick = desk.showMore;

// After a reload, U must undo the steps on this tale and not reopen the one before it.
const address = new URL(location.href);
address.searchParams.delete("finished");
history.replaceState(null, "", address);

if (desk.list === "suggestions") desk.advance();
else desk.draw(true);
for (const text of texts) text.node.scrollTop = 0; // A tale is read from its beginning.
if (innerWidth < 600) document.querySelector(".desk").scrollIntoView(); // A phone has no room for the menu too.

if ((await outbox.resume()).length) {
  desk.confirmed = await call(`${TALE}labels/`);
  if (!outbox.waiting) desk.state = structuredClone(desk.confirmed);
  if (desk.list === "suggestions" && !desk.isOpen(desk.current())) desk.advance();
  else desk.draw();
}
