// Delivers changes: one at a time, in the order of their presses, and each at most once.
//
// A change carries an id, and the server makes no change twice under one id. When an answer is lost
// the id is kept, so the same change sent again is the same request.

import { sleep } from "./dom.js";
import { ask, submit, Unreachable } from "./server.js";

const RETRIES = [300, 1000, 2500];
const GIVE_UP = 15_000; // no retry starts later than this
const SETTLED = 60_000; // a page that has been in touch this long shows all that a lost change did
const LOST = "No answer came, so this may not have been done. It is safe to press again: it won't be done twice.";

const unanswered = new Map(); // by what was asked: its id, and whom to tell if it turns out to be made
let queue = Promise.resolve();

// Runs `task` when all earlier ones have ended. It is given the error of the one that it waited for.
export function inTurn(task) {
  const turn = queue.then(task);
  const failure = turn.then(() => undefined, (error) => error);
  queue = failure;
  failure.then(() => queue === failure && (queue = Promise.resolve()));
  return turn;
}

export async function settled() {
  for (let last; last !== queue; ) await (last = queue);
}

// If the answer is lost but turns up later, `found(answer)` is called, and the id lasts until that resolves.
export async function deliver(url, body, revision, found) {
  const asked = describe(url, body);
  const request = unanswered.get(asked)?.request ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.delete(asked);
  const start = performance.now();
  for (const pause of [...RETRIES, null]) {
    try {
      return await post(url, body, request, revision);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
    }
    if (pause === null || performance.now() - start > GIVE_UP) break;
    await sleep(pause);
  }
  unanswered.set(asked, { request, found });
  setTimeout(inquire);
  throw new Unreachable(LOST);
}

function post(url, body, request, revision) {
  if (!(body instanceof FormData)) return submit(url, { ...body, request, revision });
  const address = new URL(url, location);
  address.searchParams.set("request", request);
  return ask(address, body);
}

function describe(url, body) {
  const describePart = ([name, part]) => [name, part instanceof File ? [part.name, part.size, part.lastModified] : part];
  return JSON.stringify([url, body instanceof FormData ? [...body].map(describePart) : body]);
}

// Asks whether the changes whose answers were lost have been made.
function inquire() {
  unanswered.forEach(async (lost, asked) => {
    const isCurrent = () => unanswered.get(asked) === lost && !lost.isFound;
    const answer = isCurrent() && (await ask(`/api/answer?to=${lost.request}`).catch(() => false));
    if (answer === false || !isCurrent()) return;
    if (answer) {
      lost.isFound = true;
      await lost.found(answer);
      if (unanswered.get(asked) === lost) unanswered.delete(asked);
    } else setTimeout(() => isCurrent() && unanswered.delete(asked), SETTLED);
  });
}

document.addEventListener("revised", inquire);
