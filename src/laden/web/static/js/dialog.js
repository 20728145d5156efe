// Anything with data-open shows that address in the dialog, which then follows the campaign.

import { byId, emit, on } from "./dom.js";
import { faulty, gather } from "./fields.js";
import { morph } from "./morph.js";
import { complain, sayInDialog } from "./notice.js";
import { settled } from "./outbox.js";
import { ask, seen, Unreachable } from "./server.js";

const dialog = byId("dialog");
const content = byId("dialog-content");

// One stay in the dialog, from its opening to its closing. What it asked for may be answered later,
// and must then neither speak in another dialog nor close one.
class Visit {
  isBroken = false; // its subject is gone
  unanswered = null; // its last press, if the answer to that was lost
  ended = new Promise((end) => (this.end = end));

  constructor(address) {
    this.address = address;
  }

  isOpen = () => this === current && dialog.open;
  close = () => this.isOpen() && dialog.close();
  complain = (error) => complain(error, { inDialog: this.isOpen() });
}

const NOWHERE = new Visit();
let current, opening, drawing, opener;

// The visit that is going on or, given an element, the one that it belongs to.
export const visit = (element = dialog) => (dialog.open && dialog.contains(element) ? current : NOWHERE);

export async function open(address) {
  opening?.abort();
  const { signal } = (opening = new AbortController());
  const from = visit();
  const isWanted = () => !signal.aborted && (from === NOWHERE || from.isOpen());
  await settled(); // so that it shows what has just been typed
  const html = await ask(address, undefined, { signal }).catch((error) => void (isWanted() && complain(error)));
  if (!isWanted() || html === undefined) return;
  current?.end();
  current = new Visit(address);
  content.replaceChildren();
  morph(content, html);
  sayInDialog("");
  if (!dialog.open) dialog.showModal();
  (content.querySelector("[autofocus]") ?? byId("dialog-title")).focus();
  emit(dialog, "opened");
  emit(dialog, "filled");
  if (seen(content.firstElementChild) < seen(document.body)) redraw();
}

async function redraw() {
  const here = visit();
  drawing?.abort();
  const { signal } = (drawing = new AbortController());
  const isWanted = () => here.isOpen() && !signal.aborted;
  // Its own change may be what took its subject away, and will then close it.
  await settled();
  if (!isWanted()) return;
  try {
    const html = await ask(here.address, undefined, { signal });
    await settled();
    if (!isWanted()) return;
    morph(content, html);
    if (here.isBroken) sayInDialog("");
    here.isBroken = false;
    emit(dialog, "filled");
  } catch (error) {
    await settled();
    if (isWanted() && !(error instanceof Unreachable)) cannotDraw(here, error);
  }
}

// The first reason stands: a later change to the same holder is not the cause.
function cannotDraw(here, error) {
  const isSpoken = byId("dialog-messages").textContent.trim();
  if (!here.isBroken && !isSpoken) sayInDialog(error.message);
  if (error.status === 400 && new URL(here.address, location).searchParams.has("draft")) return; // typing can mend that
  here.isBroken = true;
  for (const control of content.querySelectorAll(".body :is(button, input, select, textarea)")) control.disabled = true;
  for (const stale of content.querySelectorAll("[data-perishable]")) stale.remove();
}

on("click", "[data-open]", async (button, event) => {
  if (!dialog.open) opener = event.detail ? null : button.dataset.open; // no detail: by keyboard
  button.ariaBusy = "true";
  await open(button.dataset.open);
  button.ariaBusy = null;
});
on("click", "[data-close]", () => dialog.close());
on("mousedown", "dialog", (_, event) => event.target === dialog && dialog.close());
on("input", "#dialog", () => {
  sayInDialog(""); // it was about what the form held before
  visit().unanswered = null;
});
document.addEventListener("revised", redraw);

dialog.addEventListener("close", () => {
  if (dialog.open) return; // the event comes late, and another has opened
  current?.end();
  sayInDialog("");
  refocus();
});

// An item that has moved is a new element, and the keyboard's focus goes after it.
function refocus() {
  if (!opener || dialog.open || document.activeElement.matches("main *, #top *, #rail *")) return;
  document.querySelector(`[data-open="${CSS.escape(opener)}"]`)?.focus();
}

document.addEventListener("revised", refocus);
addEventListener("pointerdown", () => (opener = null));

// Some forms are drawn again as they are filled in, to show what they would then do.
on("input", "dialog form[data-refresh]", (form) => {
  if (faulty(form)) return;
  const url = new URL(current.address, location);
  url.searchParams.set("draft", JSON.stringify(gather(form)));
  current.address = url.href;
  redraw();
});
