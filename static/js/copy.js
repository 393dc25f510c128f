export async function copy(field, button) {
  field.select();
  // Plain HTTP has no clipboard API, and a browser may refuse it.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if (copied || document.execCommand("copy")) button.textContent = button.dataset.done;
}
