// The preview of a book. Its parts always cover the whole text, and offsets count code points.

import { byId, element } from "./common.js";

const LONGEST_TITLE = 60;
const number = (count) => count.toLocaleString(document.documentElement.lang);

class Book {
  constructor(node, { text, pages, parts, digest }) {
    Object.assign(this, { node, pages, characters: Array.from(text), earlier: [], key: `${location.pathname} ${digest}` });
    this.parts = JSON.parse(sessionStorage.getItem(this.key)) ?? parts; // Edits outlast a reload.
    node.querySelector(".undo").onclick = () => {
      this.parts = this.earlier.pop();
      this.draw();
    };
    this.draw();
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  end(at) {
    return this.parts[at + 1]?.start ?? this.characters.length;
  }

  draw(focused) {
    const list = this.node.querySelector(".parts");
    list.replaceChildren(...this.parts.map((part, at) => this.row(part, at)));
    list.children[focused]?.querySelector("[type=text]").focus();
    this.note();
  }

  note() {
    const dropped = this.parts.reduce((sum, part, at) => sum + (part.keep ? 0 : this.end(at) - part.start), 0);
    this.node.querySelector(".kept").textContent = number(this.parts.filter((part) => part.keep).length);
    this.node.querySelector(".dropped").textContent = number(dropped);
    this.node.querySelector(".undo").hidden = !this.earlier.length;
    sessionStorage.setItem(this.key, (this.node.querySelector("[name=parts]").value = JSON.stringify(this.parts)));
  }

  row(part, at) {
    const row = byId("part").content.firstElementChild.cloneNode(true);
    const [keep, title] = row.querySelectorAll("input");
    const end = this.end(at);
    [keep.checked, title.value] = [part.keep, part.title];
    row.oninput = () => {
      [part.keep, part.title] = [keep.checked, title.value];
      this.note();
    };
    const pages = [this.pages.findLast(([start]) => start <= part.start), this.pages.findLast(([start]) => start < end - 2)];
    row.querySelector(".on-pages").hidden = !pages[1];
    row.querySelector(".on-pages span").textContent = [...new Set(pages.filter(Boolean).map(([, page]) => page))].join("–");
    row.querySelector(".length").textContent = number(end - part.body);
    row.querySelector(".join").disabled = !at;
    row.querySelector(".join").onclick = () => this.join(at);
    row.querySelector("summary").textContent = this.slice(part.body, Math.min(end, part.body + 200)).trim() || "…";
    const text = row.querySelector(".part-text");
    row.querySelector("details").ontoggle = () => text.replaceChildren(...this.lines(at, text.dataset.split));
    return row;
  }

  lines(at, label) {
    let next = this.parts[at].body;
    const lines = this.slice(next, this.end(at)).split("\n").map((words) => {
      const start = next;
      next += Array.from(words).length + 1;
      return { words, start, end: next - 1 };
    });
    return lines.filter(({ words }) => words.trim()).map((line, index) => {
      const button = element("button", { type: "button", class: "link", onclick: () => this.split(at, line) }, label);
      return element("div", {}, element("p", { dir: "auto" }, line.words), index > 0 && button);
    });
  }

  // The heading of the part that is joined goes back into the text. A tale never becomes part of what is left out.
  join(at) {
    this.earlier.push(structuredClone(this.parts));
    this.parts[at - 1].keep ||= this.parts[at].keep;
    this.parts.splice(at, 1);
    this.draw(at - 1);
  }

  split(at, { words, start, end }) {
    this.earlier.push(structuredClone(this.parts));
    const isTitle = end - start <= LONGEST_TITLE && !/[,.;:!?、。！？」”"]\s*$/.test(words) && this.slice(end, this.end(at)).trim();
    this.parts.splice(at + 1, 0, { start, body: isTitle ? end : start, title: isTitle ? words.trim() : "", keep: true });
    this.draw(at + 1);
  }
}

const books = JSON.parse(byId("books").textContent);
document.querySelectorAll(".book").forEach((node, at) => new Book(node, books[at]));
