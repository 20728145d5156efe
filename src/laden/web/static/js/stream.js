// Follows one of the server's streams for as long as the page is in sight, whatever the network does.

import { waiting } from "./banner.js";
import { sleep } from "./dom.js";
import { listen } from "./server.js";

const RETRY = 1000;

// Calls `handle(name, data)` for each event, and waits for it.
export function follow(url, handle) {
  let connection;

  async function connect() {
    connection?.abort();
    // A browser allows few connections to one server, so a page out of sight gives its own up.
    if (document.hidden) return;
    const { signal } = (connection = new AbortController());
    while (!signal.aborted) {
      try {
        for await (const { name, data } of listen(url, signal)) {
          waiting(url, false);
          await handle(name, data);
        }
      } catch {
        if (!signal.aborted) waiting(url, true);
      }
      await sleep(RETRY);
    }
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", () => connection?.abort());
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}

// Shows nothing more of the campaign, even if the network then fails, and asks the server why.
export function shut() {
  document.body.replaceChildren();
  location.reload();
  return new Promise(() => {});
}
