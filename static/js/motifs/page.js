// What the desk's page was given, and its status line.

import { Refusal, byId } from "./common.js";

export const given = JSON.parse(byId("desk-data").textContent);
export const say = byId("words").dataset;
export const TALE = `tales/${given.id}/`;

export function tell(message, trouble = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("trouble", trouble);
}

export const explain = (error) => (error instanceof Refusal ? error.message : say.failed);
