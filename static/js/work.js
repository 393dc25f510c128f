// What the worker page shows.
import { copy } from "./copy.js";
import { showEarlierCodes } from "./storage.js";
import { Session } from "./work-session.js";

const DOUBLE_TAP_MS = 250;
const RETURN_MS = 2000;
const ROUND = 50;
const $ = (id) => document.getElementById(id);
const session = new Session(document.querySelector("main").dataset, render);
const words = $("status").dataset;

let reading = !session.recall("started");
let gate = $("consent") && !session.recall("consented") ? "consent" : null;
// Somebody who has started may still have a visit to finish or a code to see.
if ($("no-work") && !session.recall("started")) gate = "no-work";
let practised = null; // A practice question stays on screen, with its label, until its feedback is read.
let correcting = false;
let shown = null;
let screen = null;
let lastTouch = -Infinity;
let answeredOnThisPage = false;

function render() {
  const last = session.recall("last");
  const unsent = session.unsent.length;
  const current = practised?.question ?? (correcting ? last.question : session.queue[0]);
  const refused = session.refusal !== null;
  const question = gate || reading || refused ? null : current;
  let next = "loading";
  if (gate) next = gate;
  else if (refused) next = "refusal";
  else if (reading) next = "instructions";
  else if (question) next = "ask";
  else if (!unsent && session.state === "done") next = "done";
  else if (!unsent && session.state === "wait") next = session.paused ? "paused" : "wait";

  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== next;
  $("progress").hidden = Boolean(gate || reading || refused);
  $("controls").hidden = $("progress").hidden || Boolean(session.ending && next === "done");
  $("languages")?.toggleAttribute("hidden", !["consent", "instructions"].includes(next));
  $("back").disabled = !last;
  $("refusal").lastElementChild.textContent = session.refusal;
  if (next === "done") showEnding(session.ending ?? { outcome: "closed" });
  // On every screen, since somebody may ask for more questions before they have copied their code.
  showEarlierCodes(session.invite, session.ending?.code);
  $("back").hidden = correcting;
  $("forward").hidden = !correcting;
  const changed = question?.id !== shown?.id;
  shown = question;
  if (question && changed) show(question, correcting ? last.label : null);
  if (screen && (changed || next !== screen)) $(next).querySelector('[tabindex="-1"]').focus({ preventScroll: true });
  screen = next;
  showFeedback();
  showProgress(unsent);
}

function showFeedback() {
  const feedback = practised && session.feedback;
  const appears = feedback && $("feedback").hidden;
  $("feedback").hidden = !feedback;
  for (const button of practised ? $("choices").children : []) {
    button.disabled = true;
    button.setAttribute("aria-pressed", button.value === practised.label);
  }
  if (!appears) return;
  const { right, wrong } = $("verdict").dataset;
  $("verdict").textContent = feedback.right ? right : wrong.replace("{answer}", () => feedback.answer);
  $("verdict").className = feedback.right ? "right" : "";
  $("why").textContent = feedback.why;
  $("feedback").focus();
}

function showEnding({ outcome, earned, code, redirect, again }) {
  for (const text of document.querySelectorAll("[data-outcome]")) text.hidden = text.dataset.outcome !== outcome;
  for (const text of document.querySelectorAll("[data-earned]")) text.hidden = text.dataset.earned !== earned;
  $("completion").hidden = !code;
  $("no-code")?.toggleAttribute("hidden", Boolean(code || again));
  $("code").value = code ?? "";
  $("again").hidden = !again;
  if (!$("return")) return;
  Object.assign($("return"), { hidden: !redirect, href: redirect ?? "" });
  // Once only, so that coming back to the page shows the code.
  if (outcome === "finished" && !session.recall("returned")) {
    session.remember("returned", true);
    setTimeout(() => location.assign(redirect), RETURN_MS);
  }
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
  $("report").open = false;
  $("note").value = $("reported").textContent = "";
}

function showProgress(unsent) {
  const { answered, remaining } = session;
  const total = remaining === null ? null : answered + Math.max(remaining, session.queue.length);
  Object.assign($("bar"), total === null ? { max: ROUND, value: answered % ROUND } : { max: total || 1, value: answered });
  const count = [total ? words.countOf : words.count, words.practice, words.secondTry][session.practiceTry];
  if (!practised || !session.feedback) $("count").textContent = count.replace("{n}", answered).replace("{total}", total);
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
  if (session.practiceTry) [practised, session.feedback] = [{ question: shown, label }, null];
  session.answer(shown, label);
  render();
}

function correct(on) {
  correcting = on && !session.ending && Boolean(session.recall("last"));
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
  const typing = event.target.matches("input");
  if (gate || reading || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (practised) {
    if (session.feedback && event.key === "Enter" && !event.target.matches("button, summary")) $("next").click();
    return;
  }
  // The physical key, since a Japanese input method turns 1 into １. With NumLock off, the keypad's keys only move.
  const moves = /^(?:Arrow.+|Page.+|Home|End|Insert|Clear)$/.test(event.key) || (event.code.startsWith("Numpad") && event.key === "Unidentified");
  const digit = moves ? null : (/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key);
  const choice = shown?.choices[digit - 1];
  if (choice) choose(choice.value);
  else if (event.key === "ArrowLeft" || event.key === "Backspace") correct(true);
  else if (event.key === "ArrowRight") correct(false);
});

$("agree")?.addEventListener("click", () => {
  session.remember("consented", true);
  gate = null;
  render();
});
$("decline")?.addEventListener("click", () => {
  gate = "declined";
  render();
});
$("reconsider")?.addEventListener("click", () => {
  gate = "consent";
  render();
});
$("next").addEventListener("click", () => {
  practised = shown = null;
  render();
});
$("again").addEventListener("click", () => {
  session.visitAgain();
  render();
});
$("copy").addEventListener("click", ({ target }) => copy($("code"), target));
$("send-report").addEventListener("click", () => {
  const { sent, failed } = $("reported").dataset;
  session.report(shown, $("note").value).then(() => sent, () => failed).then((text) => {
    $("reported").textContent = text;
  });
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
if (!gate && !reading) session.sync();
