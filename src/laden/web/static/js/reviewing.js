// What the reviews of files have in common: those of an import, an update and a write-back.

import { byId } from "./dom.js";

// A dialog that is in the page only while it is open. Its heading's id is `${id}-title`.
export function newDialog(id) {
  const dialog = Object.assign(document.createElement("dialog"), { id });
  dialog.setAttribute("aria-labelledby", `${id}-title`);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // the page's shortcuts
  return dialog;
}

export function openDialog(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  byId(`${dialog.id}-title`).focus();
}

// A browser won't read a file again once it has been saved again. Null if it can't be opened.
export async function copyOf(file) {
  const content = await file.arrayBuffer().catch(() => null);
  return content && new File([content], file.name);
}
