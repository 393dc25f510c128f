// The index page: search as you type.

import { byId, element, latestOnly, motifAddress, pathLine, searchCaptions, searchIndex, showCount } from "./common.js";

const field = byId("search");
const results = byId("results");
const latest = latestOnly();

function append({ motifs, total }) {
  results.append(...motifs.map((motif) =>
    element("li", {},
      element("a", { href: motifAddress(motif.code) }, element("b", { class: "code" }, motif.code), " ", motif.caption),
      pathLine(motif))));
  showCount(results.children.length, total);
}

function show(found) {
  const searching = field.value.trim() !== "";
  byId("branch").hidden = searching;
  byId("found").hidden = !searching;
  byId("nothing").hidden = found.motifs.length > 0;
  results.replaceChildren();
  append(found);
}

field?.addEventListener("input", () => {
  const query = new URLSearchParams({ search: field.value });
  history.replaceState(null, "", field.value ? `?${query}` : location.pathname);
  byId("more").hidden = true;
  latest(field.value.trim() ? searchIndex(field) : { motifs: [], total: 0 }, show);
});

document.querySelector("#more button")?.addEventListener("click", () => {
  latest(searchCaptions(field.value, results.children.length), append);
});
