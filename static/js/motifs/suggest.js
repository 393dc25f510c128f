// Suggesting motifs for the tale at the desk, without leaving it.

import { byId, call, pause } from "./common.js";
import { TALE, explain, given, say, tell } from "./page.js";
import { desk } from "./state.js";
import { types } from "./types.js";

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
    desk.motifs = await call(`${TALE}suggestions/`);
    types.replace(await call(`${TALE}types/`));
    desk.at.suggestions = 0;
    tell(job.error || (desk.motifs.length ? "" : job.summary), Boolean(job.error));
    desk.open("suggestions");
    desk.advance();
  } catch (error) {
    tell(explain(error), true);
  }
  button.disabled = false;
  stop.hidden = true;
}
byId("suggest-now").onclick = suggestNow;
