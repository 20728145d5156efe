// The banner that says that the table can't be reached. It shows while anything is kept waiting.

import { byId } from "./dom.js";

const causes = new Set();

export function waiting(cause, isWaiting) {
  if (isWaiting) causes.add(cause);
  else causes.delete(cause);
  byId("offline")?.toggleAttribute("hidden", !causes.size);
}
