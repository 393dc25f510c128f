// Type, then checklist: the suggested types, each followed by its motifs once it is accepted.

import { call, isType } from "./common.js";
import { TALE, given } from "./page.js";

const AT_FIRST = 3;

export const types = {
  cards: given.types,
  unfolded: false,
  asked: new Set(),
  onAligned: (change) => change(),

  isGood: (card) => card.confidence === null || (card.confidence >= given.good.type && card.rank <= AT_FIRST),
  isShown: (card, desk) => types.unfolded || !card.rank || types.isGood(card) || Boolean(desk.labelOf(card.motif.code)),

  // The cards of the list of suggestions. A motif that is on a checklist is not listed again.
  arrange(desk) {
    for (const { motif } of desk.labels()) {
      const known = types.cards.some((card) => card.motif.code === motif.code);
      if (isType(motif) && !known) types.cards.push({ motif, episodes: [], checklist: [] });
    }
    const listed = new Map();
    for (const card of types.cards.filter((each) => types.isShown(each, desk))) {
      const { code } = card.motif;
      listed.set(code, card);
      if (desk.verdictOn(code) !== "accept" && desk.labelOf(code)?.state !== "accepted") continue;
      for (const item of card.checklist) {
        if (!listed.has(item.motif.code)) listed.set(item.motif.code, Object.assign(item, { ofType: code }));
      }
    }
    return [...listed.values(), ...desk.motifs.filter((item) => !listed.has(item.motif.code))];
  },

  // Finds the type's episodes and motifs in the tale, once. Without that the checklist still works.
  async align(card) {
    const { code } = card.motif;
    if (types.asked.has(code)) return;
    types.asked.add(code);
    const found = await call(`${TALE}alignments/${encodeURIComponent(code)}/`).catch(() => null);
    if (!found) return;
    const before = new Map(card.checklist.map((item) => [item.motif.code, item]));
    const checklist = found.checklist.map((item) => Object.assign(before.get(item.motif.code) ?? {}, item));
    types.onAligned(() => Object.assign(card, { episodes: found.episodes, checklist }));
  },

  replace(cards) {
    types.cards = cards;
    types.asked.clear();
  },
};
