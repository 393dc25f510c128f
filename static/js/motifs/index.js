// The index page: search as you type.

import { element, latestOnly, motifAddress, pathLine, searchIndex } from "./common.js";

const field = document.getElementById("search");
const latest = latestOnly();

function show(motifs) {
  const searching = field.value.trim() !== "";
  document.getElementById("branch").hidden = searching;
  document.getElementById("found").hidden = !searching;
  document.getElementById("nothing").hidden = motifs.length > 0;
  document.getElementById("results").replaceChildren(
    ...motifs.map((motif) =>
      element("li", {},
        element("a", { href: motifAddress(motif.code) }, element("b", { class: "code" }, motif.code), " ", motif.caption),
        pathLine(motif))),
  );
}

field?.addEventListener("input", () => {
  const query = new URLSearchParams({ search: field.value });
  history.replaceState(null, "", field.value ? `?${query}` : location.pathname);
  latest(field.value.trim() ? searchIndex(field) : [], show);
});
