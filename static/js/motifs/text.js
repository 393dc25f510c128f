// A tale's text on the page. The server counts code points and the browser UTF-16 units; they meet only here.

import { element } from "./common.js";

export class Text {
  constructor(node, text, inTranslation) {
    Object.assign(this, { node, inTranslation, characters: Array.from(text), drawn: null, known: {} });
    this.mark([]);
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  // Marks are {start, end, kind}, and may overlap.
  mark(marks) {
    const signature = JSON.stringify(marks);
    if (signature === this.drawn) return;
    this.drawn = signature;
    const edges = new Set([0, this.characters.length, ...marks.flatMap((mark) => [mark.start, mark.end])]);
    const cuts = [...edges].sort((a, b) => a - b);
    const pieces = cuts.slice(1).map((end, at) => {
      const over = marks.filter((mark) => mark.start < end && mark.end > cuts[at]);
      const text = this.slice(cuts[at], end);
      if (!over.length) return text;
      const codes = [...new Set(over.filter((mark) => mark.code && mark.end === end).map((mark) => mark.code))].join(" ") || null;
      const title = over.map((mark) => mark.title).filter(Boolean).join("\n") || null;
      return element("mark", { class: [...new Set(over.map((mark) => mark.kind))].join(" "), title, "data-codes": codes }, text);
    });
    this.node.replaceChildren(...pieces);
  }

  // A translator or another extension has rewritten the page.
  isAltered() {
    return this.node.textContent !== this.slice();
  }

  restore() {
    this.drawn = null;
    this.mark([]);
  }

  // The part of the browser's selection that lies in this text, without the spaces at its ends.
  selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.node.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const offset = (container, at) => {
      const before = document.createRange();
      before.selectNodeContents(this.node);
      if (before.comparePoint(container, at) < 0) return 0;
      if (before.comparePoint(container, at) === 0) before.setEnd(container, at);
      return Array.from(before.toString()).length;
    };
    return this.trimmed(offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset));
  }

  trimmed(start, end) {
    while (start < end && /\s/.test(this.characters[start])) start++;
    while (start < end && /\s/.test(this.characters[end - 1])) end--;
    return start < end ? { start, end, in_translation: this.inTranslation } : null;
  }

  // The sentences or the words, as passages.
  units(granularity) {
    let at = 0;
    const segments = () => new Intl.Segmenter("en", { granularity }).segment(this.slice());
    const place = ({ segment }) => this.trimmed(at, (at += Array.from(segment).length));
    return (this.known[granularity] ??= Array.from(segments(), place).filter(Boolean));
  }

  // Where each sentence begins, and where the last one ends.
  get stops() {
    return [...this.units("sentence").map(({ start }) => start), this.characters.length];
  }

  sentenceAt(offset) {
    return this.units("sentence").find(({ end }) => end > offset) ?? this.units("sentence").at(-1);
  }

  // The passage after one step forwards or back. It stays as it is if nothing would be left of it.
  stepped(passage, unit, by, onlyEnd) {
    const edge = onlyEnd ? "end" : "start";
    const units = this.units(unit);
    const next = by > 0 ? units.find((each) => each[edge] > passage[edge]) : units.findLast((each) => each[edge] < passage[edge]);
    const moved = unit === "sentence" && !onlyEnd ? next : next && { ...passage, [edge]: next[edge] };
    return moved && moved.start < moved.end ? moved : passage;
  }

  // The sentences that lie about as far into this text as a passage lies into its translation or original.
  counterpart(other, { start, end }) {
    const nearest = (stops, offset) => {
      const wanted = (offset / other.characters.length) * this.characters.length;
      return stops.reduce((best, stop) => (Math.abs(stop - wanted) < Math.abs(best - wanted) ? stop : best));
    };
    const from = nearest(this.stops.slice(0, -1), start);
    const to = nearest(this.stops.filter((stop) => stop > from), end);
    return { start: from, end: to, in_translation: this.inTranslation };
  }

  // Scrolls the text's own pane, and only if the passage is out of sight.
  reveal() {
    const marks = this.node.querySelectorAll("mark.evidence, mark.echo");
    if (!marks.length) return;
    const pane = this.node.getBoundingClientRect();
    const top = marks[0].getBoundingClientRect().top;
    const bottom = marks[marks.length - 1].getBoundingClientRect().bottom;
    if (top < pane.top || bottom > pane.bottom) {
      this.node.scrollTop += top - pane.top - Math.max(16, (pane.height - (bottom - top)) / 3);
    }
  }
}
