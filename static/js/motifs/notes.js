// The notes below the desk. A reviewer can reword and remove their own.

import { byId, element } from "./common.js";
import { outbox } from "./outbox.js";
import { TALE, given, say } from "./page.js";

const field = byId("note");
const notes = new Map(given.notes.map((note) => [note.id, note]));
let editing = null;
let saving = null;

function draw() {
  const action = (label, onclick) => element("button", { type: "button", class: "link", onclick }, label);
  byId("notes").replaceChildren(...Array.from(notes.values(), (note) =>
    element("li", {}, element("b", {}, note.author), " ", element("span", { dir: "auto" }, note.text),
      note.author === given.username && [" ", action(say.edit, () => edit(note)), action(say.remove, () => remove(note))])));
  byId("note-count").textContent = notes.size;
  byId("save-note").textContent = editing ? say.saveNote : say.addNote;
  byId("cancel-note").hidden = !editing;
}

function setField(note) {
  editing = note;
  field.value = note?.text ?? "";
  draw();
}

async function edit(note) {
  if (!(await saveNote())) return; // What was being written is not thrown away.
  setField(notes.get(note.id));
  field.focus();
}

async function remove(note) {
  if (!confirm(say.removeNote)) return;
  if ((await outbox.send(`${TALE}notes/${note.id}/`, undefined, "DELETE")).refused) return;
  notes.delete(note.id);
  if (editing?.id === note.id) setField(null);
  else draw();
}

async function send() {
  field.readOnly = true;
  const [path, method] = editing ? [`notes/${editing.id}/`, "PUT"] : ["notes/", "POST"];
  const { reply } = await outbox.send(TALE + path, { text: field.value }, method);
  field.readOnly = false;
  saving = null;
  if (reply) {
    notes.set(reply.id, reply);
    setField(null);
  }
  return Boolean(reply);
}

// Resolves to whether nothing is left unsaved. A second click joins the first.
export const saveNote = async () => !field.value.trim() || (saving ??= send());

byId("note-form").onsubmit = (event) => {
  event.preventDefault();
  saveNote();
};
byId("cancel-note").onclick = () => setField(null);
addEventListener("beforeunload", (event) => field.value.trim() && event.preventDefault());
draw();
