const SHOWN_MS = 2000;

export async function copy(field, button) {
  field.select();
  // Plain HTTP has no clipboard API, and a browser may refuse it.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if (!copied && !document.execCommand("copy")) return;
  // Only for a while: the field may hold another code by the next time it is seen.
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = button.dataset.label), SHOWN_MS);
}
