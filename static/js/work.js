// What the worker page shows.
import { Session } from "./work-session.js";

const DOUBLE_TAP_MS = 250;
const ROUND = 50;
const $ = (id) => document.getElementById(id);
const session = new Session(document.querySelector("main").dataset, render);
const words = $("status").dataset;

let reading = !session.recall("started");
let correcting = false;
let shown = null;
let screen = null;
let lastTouch = -Infinity;
let answeredOnThisPage = false;

function render() {
  const last = session.recall("last");
  const unsent = session.unsent.length;
  const question = reading ? null : correcting ? last.question : session.queue[0];
  let next = "loading";
  if (reading) next = "instructions";
  else if (question) next = "ask";
  else if (!unsent && session.state === "done") next = "done";
  else if (!unsent && session.state === "wait") next = session.paused ? "paused" : "wait";

  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== next;
  $("progress").hidden = $("controls").hidden = reading;
  $("back").disabled = !last;
  $("back").hidden = correcting;
  $("forward").hidden = !correcting;
  const changed = question?.id !== shown?.id;
  shown = question;
  if (question && changed) show(question, correcting ? last.label : null);
  if (screen && (changed || next !== screen)) $(next).querySelector('[tabindex="-1"]').focus({ preventScroll: true });
  screen = next;
  showProgress(unsent);
}

function show(question, chosen) {
  const mark = Object.assign(document.createElement("mark"), { textContent: question.word });
  $("sentence").replaceChildren(question.before, question.word ? mark : "", question.after);
  $("question").textContent = question.question;
  $("explanation").textContent = question.explanation;
  const buttons = question.choices.map(({ value, label }, place) => {
    const key = Object.assign(document.createElement("kbd"), { textContent: place + 1, ariaHidden: "true" });
    const button = Object.assign(document.createElement("button"), { type: "button", value });
    button.append(key, label);
    button.setAttribute("aria-keyshortcuts", place + 1);
    if (chosen) button.setAttribute("aria-pressed", value === chosen);
    return button;
  });
  $("choices").replaceChildren(...buttons);
}

function showProgress(unsent) {
  const { answered, remaining } = session;
  const total = remaining === null ? null : answered + Math.max(remaining, session.queue.length);
  Object.assign($("bar"), total === null ? { max: ROUND, value: answered % ROUND } : { max: total || 1, value: answered });
  $("count").textContent = (total ? words.countOf : words.count).replace("{n}", answered).replace("{total}", total);
  let status = answeredOnThisPage ? "saved" : "";
  if (session.trouble) status = unsent ? "unsaved" : "offline";
  else if (unsent) status = "saving";
  else if (session.refused) status = "refused";
  const trouble = ["unsaved", "offline", "refused"].includes(status);
  const text = (words[status] ?? "").replace("{n}", unsent);
  Object.assign($("status"), { textContent: text, className: trouble ? "trouble" : status });
  // A screen reader hears of trouble, but not "saved" over every next question.
  const alert = trouble ? text : "";
  if ($("alert").textContent !== alert) $("alert").textContent = alert;
}

function choose(label) {
  correcting = session.refused = false;
  answeredOnThisPage = true;
  session.answer(shown, label);
  render();
}

function correct(on) {
  correcting = on && Boolean(session.recall("last"));
  render();
}

$("choices").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click would answer a question that nobody has read.
  if (!button || event.detail > 1 || event.timeStamp - lastTouch < DOUBLE_TAP_MS) return;
  if (event.detail && matchMedia("(hover: none)").matches) lastTouch = event.timeStamp;
  choose(button.value);
});

document.addEventListener("keydown", (event) => {
  if (reading || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // The physical key, since a Japanese input method turns 1 into １.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key;
  const choice = shown?.choices[digit - 1];
  if (choice) choose(choice.value);
  else if (event.key === "ArrowLeft" || event.key === "Backspace") correct(true);
  else if (event.key === "ArrowRight") correct(false);
});

$("back").addEventListener("click", () => correct(true));
$("forward").addEventListener("click", () => correct(false));
$("help").addEventListener("click", () => {
  reading = true;
  render();
});
$("start").addEventListener("click", () => {
  reading = false;
  session.remember("started", true);
  session.sync();
  render();
});
addEventListener("beforeunload", (event) => {
  if (session.trouble && session.unsent.length) event.preventDefault();
});

render();
if (!reading) session.sync();
