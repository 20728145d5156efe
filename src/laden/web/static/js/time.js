// Fills in a span, and counts lights down on the real clock.

import { emit, on } from "./dom.js";
import { ask } from "./server.js";

const LOW = 300; // seconds
const RETRY = 5000;
const deadlines = new WeakMap(); // for each timer, the figure that the server gave and when that ends here
let asked = 0;

on("click", "[data-span]", (button) => {
  const field = button.form.elements.span;
  field.value = button.dataset.span;
  emit(field, "input");
});

// Only lengths come from the server, so it doesn't matter if this device's clock is wrong.
function secondsLeft(timer) {
  const { left } = timer.dataset;
  if (!timer.closest(".running")) return deadlines.delete(timer), Number(left);
  if (deadlines.get(timer)?.left !== left) deadlines.set(timer, { left, end: Date.now() + 1000 * left });
  return Math.max(0, Math.ceil((deadlines.get(timer).end - Date.now()) / 1000));
}

// Such as 4:05, or 7:59:59.
function asClock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

function tick() {
  for (const timer of document.querySelectorAll("#real-clock [data-left]")) {
    const left = secondsLeft(timer);
    timer.textContent = asClock(left);
    timer.classList.toggle("low", left < LOW);
    for (const onRow of document.querySelectorAll(`[data-timer-of="${timer.dataset.light}"]`)) {
      onRow.textContent = timer.textContent;
      onRow.classList.add("live");
    }
    if (left === 0 && timer.closest(".running") && Date.now() - asked > RETRY) {
      asked = Date.now();
      ask("/api/catch-up", {}).catch(() => {}); // the next tick tries again
    }
  }
}

for (const type of ["arrived", "revised"]) document.addEventListener(type, tick);
setInterval(tick, 250);
