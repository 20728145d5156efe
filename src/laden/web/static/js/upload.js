// Takes files that are chosen or dropped, and text that is pasted, and hands them to the review.

import { on } from "./dom.js";
import { addFiles, isReviewing, startReview } from "./review.js";

// A dialog's box is in front of the page's own.
const box = () => document.querySelector("dialog[open] [data-upload]") ?? document.querySelector("main [data-upload]");

on("change", "[data-upload] [type=file]", (input) => {
  if (input.files.length) startReview(input.form, [...input.files]);
  input.value = "";
});

on("submit", "[data-upload]", (form, event) => {
  event.preventDefault();
  startReview(form, [new File([form.elements.text.value], "Pasted.txt")]);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    const form = box();
    if (!form || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("target", type === "dragover");
    if (type !== "drop") return;
    const files = [...event.dataTransfer.files];
    if (isReviewing()) addFiles(files);
    else startReview(form, files);
  });
}
