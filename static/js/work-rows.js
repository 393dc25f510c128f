// A screen of several questions about one word: a row for each, and buttons that answer all unmarked rows.
const SIGNS = ["=", "×"];
const $ = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export class Rows {
  #questions = [];
  #marks = {};
  // After a row gets = or ×, it offers the same for the rest of its group.
  #spread = make("button", { className: "spread" });

  constructor(onMark) {
    this.onMark = onMark;
    $("rows").addEventListener("click", (event) => {
      const button = event.target.closest("button");
      if (!button) return;
      const row = button.parentElement;
      if (button.value) this.#mark(row, button.value);
      else if (button === this.#spread) this.#markAlike();
      else button.setAttribute("aria-expanded", !row.lastElementChild.toggleAttribute("hidden"));
      // After a click, Enter finishes the screen instead of pressing the button again.
      if (event.detail) row.focus({ preventScroll: true });
    });
  }

  show(questions, marks) {
    this.#questions = questions;
    this.#marks = Object.fromEntries(questions.map(({ id }) => [id, marks[id]]));
    $("rows").replaceChildren(...questions.map(row));
    const [{ choices, usual }] = questions;
    $("finish").replaceChildren(...usual.map((place, at) => finishButton(choices[place], at)));
    this.#paint();
  }

  labels(rest) {
    return Object.fromEntries(this.#questions.map(({ id }) => [id, this.#marks[id] ?? rest]));
  }

  // Leaves only the row that a practice screen is about, and returns its name.
  single(id) {
    for (const row of $("rows").children) row.hidden = row.dataset.id !== String(id);
    return this.#questions.find((question) => question.id === id)?.name;
  }

  press(key, digit) {
    const rows = [...$("rows").children];
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    if (digit === "5" && this.#spread.isConnected) this.#markAlike();
    const choice = this.#questions[Math.max(at, 0)].choices[digit - 1];
    if (choice) this.#mark(rows[Math.max(at, 0)], choice.value);
    const next = choice ? Math.max(at, 0) : { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1 }[key];
    if (next !== undefined) rows.at(next % rows.length).focus();
    return next !== undefined;
  }

  #mark(row, label) {
    const { id } = row.dataset;
    this.#marks[id] = this.#marks[id] === label ? undefined : label;
    this.#spread.remove();
    const sign = row.querySelector(`.sign[value="${this.#marks[id]}"]`);
    const count = this.#alike(row).length;
    if (sign && count > 1) {
      this.#spread.textContent = $("rows").dataset.alike.replace("{n}", count);
      row.lastElementChild.before(this.#spread);
    }
    this.#paint();
    this.onMark(this.#marks);
  }

  #alike(row) {
    const { group } = this.#questions.find(({ id }) => String(id) === row.dataset.id);
    return this.#questions.filter((question) => group && question.group === group && !this.#marks[question.id]);
  }

  #markAlike() {
    const row = this.#spread.parentElement;
    for (const { id } of this.#alike(row)) this.#marks[id] = this.#marks[row.dataset.id];
    row.focus({ preventScroll: true });
    this.#spread.remove();
    this.#paint();
    this.onMark(this.#marks);
  }

  #paint() {
    for (const button of $("rows").querySelectorAll("[value]")) {
      button.setAttribute("aria-pressed", this.#marks[button.parentElement.dataset.id] === button.value);
    }
    const { all, rest } = $("finish").dataset;
    const marked = Object.values(this.#marks).some(Boolean);
    for (const scope of $("finish").querySelectorAll("small")) scope.textContent = marked ? rest : all;
  }
}

function row({ id, name, question, explanation, choices, usual, group }, at, all) {
  const heading = make("button", { className: "name", title: explanation }, name);
  heading.setAttribute("aria-expanded", false);
  const buttons = choices.map(({ value, label }, place) => {
    const sign = SIGNS[usual.indexOf(place)];
    const button = make("button", { value, className: sign ? "sign" : "", title: sign ? label : "" }, sign ?? label);
    button.setAttribute("aria-label", `${name}: ${label}`);
    return button;
  });
  const help = make("p", { hidden: true, className: "soft" }, `${question} ${explanation}`);
  const element = make("div", { tabIndex: -1 }, heading, ...buttons, help);
  element.dataset.id = id;
  element.classList.toggle("next-group", at > 0 && group !== all[at - 1].group);
  element.setAttribute("role", "group");
  element.setAttribute("aria-label", question);
  return element;
}

function finishButton({ value, label }, at) {
  const key = at ? "0" : "Enter";
  const parts = [make("small"), make("kbd", { ariaHidden: "true" }, key), make("br"), make("span", { ariaHidden: "true" }, `${SIGNS[at]} `)];
  const button = make("button", { value, className: at ? "" : "primary" }, ...parts, label);
  button.setAttribute("aria-keyshortcuts", key);
  return button;
}
