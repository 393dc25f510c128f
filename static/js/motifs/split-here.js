// “Split here” takes along the place of the chosen passage, or else of the last click in the text.

import { byId } from "./common.js";
import { outbox } from "./outbox.js";
import { desk } from "./state.js";

const text = byId("original");
const link = byId("split-here");
let clicked = null;

text.addEventListener("mouseup", () => {
  const { anchorNode, anchorOffset } = getSelection();
  if (!text.contains(anchorNode)) return;
  const before = document.createRange();
  before.setStart(text, 0);
  before.setEnd(anchorNode, anchorOffset);
  clicked = Array.from(before.toString()).length;
});

link.addEventListener("click", async (event) => {
  event.preventDefault();
  const address = new URL(link.href);
  if (desk.passage && !desk.passage.in_translation) address.searchParams.set("at", desk.passage.start);
  else if (clicked !== null) address.searchParams.set("near", clicked);
  if (await outbox.drained()) location.assign(address);
});
