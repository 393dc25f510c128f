// The worker page's talk with the server. An answer stays in the browser's storage until the server has it.
import { storage } from "./storage.js";

const REFILL_BELOW = 4;
const RENEW_MS = 60000;
const WAIT_MS = 3000;
const TIMEOUT_MS = 15000;
const WORKER = "kataribe:worker";

function screens(questions) {
  const found = [];
  for (const question of questions) {
    if (found.at(-1)?.[0].screen === question.screen) found.at(-1).push(question);
    else found.push([question]);
  }
  return found;
}

export class Session {
  queue = []; // Of screens, each a list of questions.
  state = "loading";
  paused = false;
  trouble = false;
  answered = 0;
  remaining = null;
  progress = null;
  practiceTry = 0;
  ending = null;
  feedback = null;
  refusal = null;
  #again = false;
  #leasedAt = 0;
  #token = null;
  #busy = false;
  #failures = 0;
  #timer = null;
  #answeredHere = new Set();

  constructor(page, onChange) {
    Object.assign(this, page, { onChange });
    this.prefix = `kataribe:${page.invite}:${page.submission}:`;
    addEventListener("online", () => this.#failures && this.sync());
    document.addEventListener("visibilitychange", () => !document.hidden && this.#token && this.sync());
  }

  visitAgain() {
    this.remember("previous", null);
    Object.assign(this, { state: "loading", ending: null, answered: 0, progress: null });
    this.#again = true;
    this.#token = null;
    this.sync();
  }

  report(question, note) {
    return this.#post(this.reportsUrl, { id: question.id, note });
  }

  recall(name) {
    return JSON.parse(storage[this.prefix + name] ?? "null");
  }

  remember(name, value) {
    storage[this.prefix + name] = JSON.stringify(value);
  }

  // One key an answer, so that two tabs never overwrite each other's.
  get unsent() {
    const keys = Object.keys(storage).filter((key) => key.startsWith(`${this.prefix}answer:`));
    return keys.map((key) => JSON.parse(storage[key]));
  }

  answer(screen, labels, time) {
    const revision = Math.max(Date.now(), (this.recall("previous")?.revision ?? 0) + 1);
    for (const { id } of screen) {
      // A correction may overtake the first answer, whose time is the one that counts.
      const milliseconds = time ? Math.round(time / screen.length) : this.recall(`answer:${id}`)?.milliseconds;
      this.remember(`answer:${id}`, { id, label: labels[id], revision, milliseconds });
      this.#answeredHere.add(id);
    }
    this.remember("previous", this.practiceTry ? null : { screen, labels, revision });
    const others = this.queue.filter(([{ id }]) => id !== screen[0].id);
    if (others.length < this.queue.length) this.#count(screen);
    this.queue = others;
    this.sync();
  }

  #count(screen) {
    const count = this.practiceTry ? 1 : screen.length;
    this.answered += count;
    if (this.remaining) this.remaining = Math.max(0, this.remaining - count);
    if (this.progress) for (const { worth } of screen) this.progress.done += worth;
  }

  // One request at a time, and always the answers first.
  async sync() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    let delay = null;
    try {
      this.#token ??= await this.#join();
      do {
        while (this.unsent.length) await this.#send();
        const low = this.queue.length < (this.practiceTry ? 1 : REFILL_BELOW);
        // After a break, the questions in hand may have gone to others.
        if (low || this.state === "loading" || Date.now() - this.#leasedAt > RENEW_MS) await this.#lease();
      } while (this.unsent.length);
      this.#failures = 0;
      if (this.state === "wait") delay = WAIT_MS;
    } catch (error) {
      if (!this.#token && [400, 404].includes(error.status)) this.refusal = error.body.detail ?? "";
      else delay = Math.min(500 * 2 ** this.#failures++, 8000);
      if (error.status === 401) this.#token = null;
    }
    this.trouble = this.#failures > 0;
    this.#busy = false;
    if (delay) this.#timer = setTimeout(() => this.sync(), delay);
    this.onChange();
  }

  async #join() {
    const earlier = this.recall("token") ?? storage[WORKER] ?? "";
    const { language, participant, submission } = this;
    const arrival = { language, participant, submission, token: earlier, again: this.#again };
    const { token } = await this.#post(this.joinUrl, arrival);
    this.#again = false;
    this.remember("token", token);
    if (!participant) storage[WORKER] = token;
    return token;
  }

  async #send() {
    const answers = this.unsent;
    let settled = answers;
    try {
      const results = (await this.#post(this.answersUrl, { answers })).answers;
      this.feedback = results.findLast((result) => result.feedback) ?? this.feedback;
      this.refused ||= results.some(({ status }) => status === "closed");
    } catch (error) {
      // An answer that the server can never take must not hold up the others.
      const refused = (id) => error.body.answers.some((a) => a.id === id && a.status !== "not_stored");
      if (error.status !== 400 || !Array.isArray(error.body?.answers)) throw error;
      settled = answers.filter(({ id }) => refused(id));
      if (!settled.length) throw error;
      this.refused = true;
    }
    for (const { id, revision } of settled) {
      if (this.recall(`answer:${id}`)?.revision === revision) delete storage[`${this.prefix}answer:${id}`];
    }
    this.trouble = false;
    this.onChange();
  }

  async #lease() {
    const lease = await this.#post(this.leaseUrl, {});
    const fresh = screens(lease.questions.filter(({ id }) => !this.#answeredHere.has(id)));
    this.#leasedAt = Date.now();
    // The screen in view stays there for as long as it is the worker's.
    const shown = fresh.filter(([{ id }]) => id === this.queue[0]?.[0].id);
    this.queue = [...shown, ...fresh.filter((screen) => screen !== shown[0])];
    this.answered = lease.answered;
    this.remaining = lease.remaining;
    this.progress = lease.progress;
    this.state = lease.state;
    this.paused = lease.paused;
    this.practiceTry = lease.practice_try;
    this.ending = lease.ending;
    for (const inFlight of screens(lease.questions.filter(({ id }) => this.#answeredHere.has(id)))) this.#count(inFlight);
    const code = lease.ending?.code;
    if (code) this.remember("codes", [...new Set([...(this.recall("codes") ?? []), code])]);
  }

  async #post(url, body) {
    const headers = { "Content-Type": "application/json", "Accept-Language": this.language };
    if (this.#token) headers.Authorization = `Bearer ${this.#token}`;
    const signal = AbortSignal.timeout?.(TIMEOUT_MS);
    const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal });
    const result = await reply.json();
    if (!reply.ok) throw Object.assign(new Error(), { status: reply.status, body: result });
    return result;
  }
}
