// The cards in the desk's side panel. `desk` is the state that state.js keeps.

import { element, isType, motifAddress, pathLine } from "./common.js";
import { outbox } from "./outbox.js";
import { say } from "./page.js";

function button(label, key, onclick, attributes = {}) {
  const hint = key && element("kbd", { "aria-hidden": "true" }, key);
  return element("button", { type: "button", onclick, ...attributes }, label, hint);
}

function link(href, text) {
  return element("a", { href, target: "_blank", rel: "noopener", dir: "auto" }, text);
}

const settledAs = (verdict) => (verdict === "accept" ? say.kept : say.dropped);

// Colleagues' verdicts, and one's own once a settlement has made it matter whose they are.
function others(label) {
  const given = label?.decisions.filter((one) => !one.mine || one.overruled || one.settles) ?? [];
  const lines = given.map((one) => {
    const verdict = one.settles ? settledAs(one.verdict) : say[`${one.verdict}Done`];
    return `${one.mine ? say.you : one.reviewer || say.imported}: ${verdict}${one.overruled ? ` (${say.overruled})` : ""}`;
  });
  return lines.length > 0 && element("div", { class: "others" }, [...new Set(lines)].join(" · "));
}

// A card shows where the motif stands for everyone, which need not be what the reviewer said.
function standing(label, verdict) {
  if (outbox.trouble && label?.decisions.some((one) => !one.id)) return { status: "unsaved", badge: say.unsaved };
  const status = { accepted: "accept", rejected: "reject", disputed: "disputed" }[label?.state] ?? verdict;
  const settled = status !== "disputed" && label?.decisions.some((one) => one.settles);
  return { status, badge: settled ? settledAs(status) : say[`${status}Done`] };
}

function passages(label, desk) {
  const accepted = label?.decisions.filter((decision) => decision.verdict === "accept" && !decision.overruled) ?? [];
  return accepted.filter((one) => one.quote || one.mine || one.comment).map((one) =>
    element("div", { class: "passage" },
      element("q", { dir: "auto", class: !one.end && one.quote && "gone", onclick: () => desk.show(one) },
        one.quote || say.wholeTale),
      one.comment && element("span", { class: "others", dir: "auto" }, one.comment),
      one.mine && one.id && button(say.remove, "", () => desk.withdraw(one), { class: "link" })));
}

function choices(item, desk, verdict) {
  const decide = (value) => () => desk.decide(item, value);
  const pressed = (value) => ({ "aria-pressed": String(verdict === value), class: `to-${value}` });
  const swap = !isType(item.motif) && button(say.swap, "W", () => desk.swap(item), { class: "link" });
  if (desk.list === "found") {
    if (item.motif.heading) return [button(say.openHeading, "A", decide("accept"))];
    const again = desk.passage && !desk.swapping && button(say.andKeep, "⇧A", () => desk.attachAndStay([item]), { class: "link" });
    return [button(desk.attachLabel(), "A", decide("accept"), { class: "to-accept" }), again, swap];
  }
  return [
    button(say.accept, "A", decide("accept"), pressed("accept")),
    button(say.reject, "R", decide("reject"), pressed("reject")),
    button(say.skip, "S", decide("skip"), pressed("skip")),
    swap,
    button(say.doubtful, "C", () => desk.doubt(item), { class: "link" }),
    verdict === "accept" && button(say.comment, "M", () => desk.comment(item), { class: "link" }),
  ];
}

// A type's summary beside the tale. An episode that the tale has leads to its passage.
function episodes(item, desk) {
  return element("ol", { class: "episodes" }, item.episodes.map((episode) =>
    element("li", { dir: "auto", class: episode.supported === false && "unsupported" },
      episode.end > 0 ? button(episode.text, "", () => desk.show(episode), { class: "link" }) : episode.text,
      episode.supported === false && ` (${say.noSupport})`)));
}

function sureness(item) {
  if (item.supported === false) return say.noSupport;
  if (item.confidence == null) return item.ofType ?? (item.rank && `#${item.rank}`);
  return say.likely.replace("{n}", Math.min(99, Math.max(1, Math.round(100 * item.confidence))));
}

function settling(item, desk) {
  const settle = (verdict) => () => desk.decide(item, verdict, { settles: true, if_disputed: true });
  return element("div", { class: "settle" }, say.settle, " ",
    button(say.keep, "", settle("accept"), { class: "link" }), button(say.drop, "", settle("reject"), { class: "link" }));
}

export function card(item, desk) {
  const { motif } = item;
  const label = desk.labelOf(motif.code);
  const verdict = desk.verdictOn(motif.code);
  const current = item === desk.current();
  const { status, badge: decided } = standing(label, verdict);
  const doubted = status === "accept" && label?.decisions.some((one) => one.doubtful && !one.overruled);
  const badge = say[item.relation] ?? (doubted ? `${decided} (cf.)` : decided) ?? sureness(item);
  const kind = isType(motif) ? " type" : item.ofType ? " on-checklist" : "";
  const overruled = label?.decisions.findLast((one) => one.mine)?.overruled;
  const evidence = current && item.end > 0 && status !== "accept" && !item.episodes && desk.quote(item);
  const onclick = ({ target }) => {
    const copying = current && !getSelection().isCollapsed;
    if (!target.closest("a, button, q") && !copying) desk.focus(item);
  };
  return element("li", { class: `motif is-${status ?? "open"}${kind}`, "aria-current": current && "true", "data-code": motif.code, onclick },
    element("div", { class: "title" },
      element("span", {},
        current ? link(motifAddress(motif.code), motif.code) : element("b", { class: "code" }, motif.code), " ",
        element("span", { class: "caption", dir: "auto" }, motif.caption)),
      badge && element("span", { class: "badge" }, badge)),
    (current || !status) && pathLine(motif),
    evidence && element("blockquote", { dir: "auto" }, evidence),
    current && item.neighbours?.length > 0 && element("div", { class: "others" }, say.leansOn, " ",
      item.neighbours.slice(0, 3).flatMap((tale, at) => [at ? ", " : "", link(`/motifs/tales/${tale.id}/`, tale.name)])),
    current && passages(label, desk),
    others(label),
    current && element("div", { class: "choices" }, choices(item, desk, !overruled && verdict)),
    current && status === "disputed" && settling(item, desk),
    current && item.episodes && episodes(item, desk));
}
