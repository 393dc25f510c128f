// After the last tale of a queue, U takes back its finishing, as it does at the desk.

import { byId, isTyping, keyOf } from "./common.js";

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (keyOf(event) === "u" && !modified && !isTyping(event)) byId("reopen").requestSubmit();
});
