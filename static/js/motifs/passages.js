// Choosing a passage, by selecting it or with the keyboard.

import { byId } from "./common.js";
import { desk, search, textOf, texts } from "./state.js";
import { say, tell } from "./page.js";

function take(passage) {
  desk.passage = passage;
  if (desk.list !== "found") [desk.subject, desk.before] = [desk.current(), desk.list];
}

function lookUp() {
  desk.choosing = false;
  desk.draw();
  if (!desk.swapping && !search.value.trim()) desk.searchPassage();
}

function takeSelection() {
  const text = texts.find((each) => each.selected());
  if (!text) return;
  if (text.isAltered()) { // Offsets counted in other words would point to the wrong passage.
    text.restore();
    desk.back();
    tell(say.altered, true);
  } else if (JSON.stringify(text.selected()) !== JSON.stringify(desk.passage)) {
    take(text.selected());
    lookUp();
  }
}

// Begins at the passage that is marked. Pressed again, it goes over to the other text.
export function choose() {
  const marked = desk.shown ?? desk.placeOf(desk.current());
  const focused = texts.find(({ node }) => node === document.activeElement);
  const from = textOf(marked);
  const text = desk.choosing ? texts.find((each) => each !== from) ?? from : focused ?? from;
  const start = text === from ? marked.start : text.counterpart(from, marked).start;
  getSelection().removeAllRanges();
  take(text === from && desk.passage ? desk.passage : text.sentenceAt(start));
  desk.choosing = true;
  text.node.focus({ preventScroll: true });
  desk.draw(true);
}

// Returns what a key does to the passage that is being chosen, if anything.
export function choosingAction(key, { shiftKey, target }) {
  if (!desk.choosing) {
    const inText = texts.some((text) => text.node === target && !text.selected());
    return inText && (key === "enter" || (shiftKey && key.startsWith("arrow"))) ? choose : null;
  }
  if (key === "enter" && !target.matches("a, button")) return lookUp;
  const text = textOf(desk.passage);
  const forward = text.node.dir === "rtl" ? -1 : 1;
  const by = { arrowdown: 1, arrowup: -1, arrowright: forward, arrowleft: -forward }[key];
  const unit = ["arrowdown", "arrowup"].includes(key) ? "sentence" : "word";
  return by && (() => {
    desk.passage = text.stepped(desk.passage, unit, by, shiftKey);
    desk.draw(true);
  });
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
document.addEventListener("selectionchange", () => { // By touch, or with the browser's own caret.
  clearTimeout(settle);
  settle = setTimeout(() => pointing || takeSelection(), 400);
});
byId("choose").onclick = choose;
