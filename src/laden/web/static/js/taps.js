// Drops the second tap of a double tap, if the first has put something else under the finger, or has
// sent a change. Taps that repeat on purpose, as on a count's plus, go through.

const SOON = 500;
const NEAR = { touch: 24, pen: 12, mouse: 4 }; // pixels
const CONTROLS = "a, button, input, label, select, summary, [role=option]";

let first, isEcho;

addEventListener("pointerdown", ({ clientX: x, clientY: y, pointerType, target, timeStamp }) => {
  const control = target.closest(CONTROLS) ?? target;
  const isSecond = first && timeStamp - first.time < SOON && Math.hypot(x - first.x, y - first.y) <= NEAR[pointerType];
  isEcho = isSecond && (control !== first.control || control.matches("[data-op]"));
  if (!isEcho) first = { x, y, control, time: timeStamp };
}, true);

// On a slow network the dialog opens or closes well after the first tap.
for (const type of ["opened", "close"]) addEventListener(type, (event) => first && (first.time = event.timeStamp), true);
addEventListener("keydown", () => (first = isEcho = null), true);

for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (!isEcho || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (type === "click") isEcho = false;
  }, true);
}
