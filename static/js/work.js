// What the worker page shows.
import { copy } from "./copy.js";
import { showEarlierCodes } from "./storage.js";
import { Rows } from "./work-rows.js";
import { Session } from "./work-session.js";

const DOUBLE_TAP_MS = 250;
const RETURN_MS = 2000;
const LONGEST_MS = 300000; // Somebody who takes longer over a screen was doing something else.
const $ = (id) => document.getElementById(id);
const session = new Session(document.querySelector("main").dataset, render);
const words = $("status").dataset;
const rows = new Rows((marks) => correcting || session.remember("marks", marks));
const ROUND = session.lean ? 500 : 50;

let reading = !session.recall("started");
let gate = $("consent") && !session.recall("consented") ? "consent" : null;
// Somebody who has started may still have a visit to finish or a code to see.
if ($("no-work") && !session.recall("started")) gate = "no-work";
let practised = null; // A practice screen stays in view, with its labels, until its feedback is read.
let correcting = false;
let shown = null;
let shownAt = null;
let section = null;
let lastTouch = -Infinity;
let answeredOnThisPage = false;

const ids = (screen) => screen?.map(({ id }) => id).join();

function render() {
  const last = session.recall("previous");
  const unsent = session.unsent.length;
  const current = practised?.screen ?? (correcting ? last.screen : session.queue[0]);
  const refused = session.refusal !== null;
  const screen = gate || reading || refused ? null : current;
  let next = "loading";
  if (gate) next = gate;
  else if (refused) next = "refusal";
  else if (reading) next = "instructions";
  else if (screen) next = "ask";
  else if (!unsent && session.state === "done") next = "done";
  else if (!unsent && session.state === "wait") next = session.paused ? "paused" : "wait";

  for (const each of document.querySelectorAll("main > section")) each.hidden = each.id !== next;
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
  document.querySelector("main").classList.toggle("many", screen?.length > 1);
  const changed = ids(screen) !== ids(shown);
  if (screen && changed) show(screen, correcting ? last.labels : null);
  shown = screen;
  if (section && (changed || next !== section)) $(next).querySelector('[tabindex="-1"]').focus({ preventScroll: true });
  if (next !== section || (changed && screen?.length > 1)) scrollTo(0, 0);
  section = next;
  showFeedback();
  showProgress(unsent);
}

function showFeedback() {
  const feedback = practised && session.feedback?.feedback;
  const appears = feedback && $("feedback").hidden;
  $("feedback").hidden = !feedback;
  $("finish").hidden = !(shown?.length > 1) || Boolean(practised);
  for (const button of practised ? document.querySelectorAll("#choices button, #rows button") : []) {
    button.disabled = true;
    const id = button.parentElement.dataset.id ?? practised.screen[0].id;
    if (button.value) button.setAttribute("aria-pressed", button.value === practised.labels[id]);
  }
  if (!appears) return;
  const { right, wrong } = $("verdict").dataset;
  const name = practised.screen.length > 1 ? `${rows.single(session.feedback.id)}: ` : "";
  $("verdict").textContent = name + (feedback.right ? right : wrong.replace("{answer}", () => feedback.answer));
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

function show(screen, chosen) {
  const [question] = screen;
  const many = screen.length > 1;
  const mark = Object.assign(document.createElement("mark"), { textContent: question.word });
  $("sentence").replaceChildren(question.before, question.word ? mark : "", question.after);
  $("question").textContent = many ? $("question").dataset.many.replace("{word}", () => question.word) : question.question;
  $("explanation").textContent = many ? "" : question.explanation;
  // The next screen may have the same sentence and ask about another word.
  $("prompt").classList.toggle("new", ["before", "word", "after"].some((part) => question[part] !== shown?.[0][part]));
  $("choices").hidden = many;
  $("rows").hidden = !many;
  const marks = chosen ?? session.recall("marks") ?? {};
  if (many) rows.show(screen, marks);
  else showChoices(question, chosen?.[question.id]);
  shownAt = screen.some(({ id }) => marks[id]) ? null : performance.now();
  $("report").open = false;
  $("note").value = $("reported").textContent = "";
}

function showChoices(question, chosen) {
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
  let { answered } = session;
  const { remaining, progress } = session;
  let total = remaining === null ? null : answered + Math.max(remaining, session.queue.length);
  if (progress) [answered, total] = [Math.min(100, Math.floor((100 * progress.done) / progress.total)), 100];
  Object.assign($("bar"), total === null ? { max: ROUND, value: answered % ROUND } : { max: total || 1, value: answered });
  const working = progress ? words.share : total ? words.countOf : words.count;
  const count = [working, words.practice, words.secondTry][session.practiceTry];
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

// On a screen of several rows, the label goes to those that are not marked.
function choose(label) {
  const labels = shown.length > 1 ? rows.labels(label) : { [shown[0].id]: label };
  const time = shownAt === null ? Infinity : performance.now() - shownAt;
  correcting = session.refused = false;
  answeredOnThisPage = true;
  if (session.practiceTry) [practised, session.feedback] = [{ screen: shown, labels }, null];
  session.answer(shown, labels, time < LONGEST_MS ? time : null);
  render();
}

function correct(on) {
  correcting = on && !session.ending && Boolean(session.recall("previous"));
  render();
}

function tap(event) {
  const button = event.target.closest("button");
  // The second half of a double click would answer a question that nobody has read.
  if (!button || event.detail > 1 || event.timeStamp - lastTouch < DOUBLE_TAP_MS) return;
  if (event.detail && matchMedia("(hover: none)").matches) lastTouch = event.timeStamp;
  choose(button.value);
}

$("choices").addEventListener("click", tap);
$("finish").addEventListener("click", tap);
$("prompt").addEventListener("animationend", () => $("prompt").classList.remove("new"));
document.addEventListener("visibilitychange", () => {
  shownAt = null;
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input");
  const held = event.repeat && !["ArrowDown", "ArrowUp"].includes(event.key);
  if (gate || reading || typing || held || event.ctrlKey || event.metaKey || event.altKey) return;
  if (practised) {
    if (session.feedback && event.key === "Enter" && !event.target.matches("button, summary")) $("next").click();
    return;
  }
  // The physical key, since a Japanese input method turns 1 into １. With NumLock off, the keypad's keys only move.
  const moves = /^(?:Arrow.+|Page.+|Home|End|Insert|Clear)$/.test(event.key) || (event.code.startsWith("Numpad") && event.key === "Unidentified");
  const digit = moves ? null : (/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key);
  const many = shown?.length > 1;
  const enter = event.key === "Enter" && !event.target.matches("button, summary, a");
  const place = many ? shown[0].usual[[enter, digit === "0"].indexOf(true)] : digit - 1;
  const choice = shown?.[0].choices[place];
  if (choice) choose(choice.value);
  else if (many && rows.press(event.key, digit)) event.preventDefault();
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
  session.report(shown[0], $("note").value).then(() => sent, () => failed).then((text) => {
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
