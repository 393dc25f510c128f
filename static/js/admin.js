// Small enhancements of the admin pages.
import { copy } from "./copy.js";

const REFRESH_MS = 1500;
const CONTROLS = "a[href], button, summary, input, select, textarea";

document.cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// Typing is never interrupted. A link or button keeps the focus if it is still there, and else its region takes it.
function renew(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  if (focused && focused.matches("input, select, textarea")) return;
  if (region.innerHTML !== fresh.innerHTML) {
    const twins = () => [...region.querySelectorAll(CONTROLS)].filter((each) => each.isEqualNode(focused || null));
    const place = twins().indexOf(focused);
    region.replaceChildren(...fresh.childNodes);
    if (focused) {
      region.tabIndex = -1;
      (twins()[place] ?? region).focus({ preventScroll: true });
    }
  }
  region.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
}

// Regions marked data-live follow the server for as long as the page still has one.
async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length) return;
  const started = performance.now();
  if (!document.hidden) {
    try {
      const reply = await fetch(location.href, { redirect: "error" });
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const region of regions) {
        const fresh = page.getElementById(region.id);
        if (fresh) renew(region, fresh);
      }
    } catch {
      // The next round tries again.
    }
  }
  setTimeout(refresh, Math.max(REFRESH_MS, 20 * (performance.now() - started)));
}
setTimeout(refresh, 500);

for (const form of document.querySelectorAll("form[data-estimate]")) {
  let latest = 0;
  const update = async () => {
    const mine = ++latest;
    const query = new URLSearchParams(new FormData(form));
    query.delete("csrfmiddlewaretoken");
    const reply = await fetch(`${form.dataset.estimate}?${query}`, {
      headers: { "X-Fragment": "1" },
      redirect: "error",
      cache: "no-store",
    });
    const html = await reply.text();
    if (!reply.ok || mine !== latest) return;
    form.querySelector("#estimate").innerHTML = html;
    for (const part of form.querySelectorAll("#estimate template")) {
      document.getElementById(part.dataset.into)?.replaceChildren(part.content);
    }
  };
  form.addEventListener("input", update);
  update();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-confirm]")) {
    if (!confirm(target.dataset.confirm)) event.preventDefault();
  } else if (target.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  } else if (target.matches("[data-copy]")) {
    copy(document.getElementById(target.dataset.copy), target);
  } else if (target.matches("[data-tick-all]")) {
    const boxes = [...target.closest("fieldset").querySelectorAll("input")];
    const tick = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = tick;
    target.form.dispatchEvent(new Event("input"));
  }
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});
