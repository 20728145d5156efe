// Once a campaign is set aside, the next one starts from the first page.

import { on } from "./dom.js";

on("sent", "[data-restart]", () => location.assign("/"));
