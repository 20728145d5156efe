// Follows links that download a file.

import { on } from "./dom.js";
import { save } from "./downloads.js";
import { complain } from "./notice.js";
import { download } from "./server.js";

on("click", "a[download][href^='/']", (link, event) => {
  event.preventDefault();
  download(link.href).then(save, complain);
});
