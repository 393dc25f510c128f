// Has the server load the parser and the chosen dictionary while the user types: that takes seconds, once.

const SHOWN_AFTER_MS = 300;
const status = document.getElementById("loading");
const form = status.closest("form");
let latest = 0;

async function load() {
  const mine = ++latest;
  const timer = setTimeout(() => (status.hidden = false), SHOWN_AFTER_MS);
  const { release, with_lexicon, csrfmiddlewaretoken } = form.elements;
  await fetch(status.dataset.url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfmiddlewaretoken.value },
    body: JSON.stringify({
      text: "太郎は次郎を殴った。彼は泣いた。",
      pronoun: "彼",
      candidates: ["太郎", "次郎"],
      release: release.value || null,
      with_lexicon: Boolean(with_lexicon?.checked),
    }),
  }).catch(() => {}); // Submitting the form reports any fault.
  clearTimeout(timer);
  if (mine === latest) status.hidden = true;
}

form.addEventListener("change", ({ target }) => ["release", "with_lexicon"].includes(target.name) && load());
load();
