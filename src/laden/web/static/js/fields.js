// Turns a form into JSON. Its data-op holds what is fixed, and a field named a/b sets {a: {b}}.
// Its data-with lists the ids of fields elsewhere that are sent with it.

import { byId } from "./dom.js";

export function gather(form, button) {
  const data = { ...fixed(form), ...fixed(button) };
  for (const field of fields(form, button)) {
    const value = field.name && !field.disabled ? read(field) : undefined;
    if (value !== undefined) put(data, field.name.split("/").map(decodeURIComponent), value);
  }
  return data;
}

export const faulty = (form, button) => fields(form, button).find((field) => field.willValidate && !field.validity.valid);

export function fields(form, button) {
  const ids = [form, button].flatMap((element) => element?.dataset.with?.split(" ") ?? []);
  const others = ids.map(byId).flatMap((element) => (element ? [element, ...element.querySelectorAll("[name]")] : []));
  return [...new Set([...(form?.elements ?? []), ...others])];
}

// A field is dirty from when it is edited until it is sent. No redraw touches it meanwhile.
addEventListener("input", ({ target }) => target.matches("input, select, textarea") && (target.dataset.dirty = ""), true);

export function tidy(form) {
  for (const field of form.elements) delete field.dataset.dirty;
}

addEventListener("reset", ({ target }) => tidy(target));

const fixed = (element) => JSON.parse(element?.dataset.op ?? "{}");

function read(field) {
  if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  if (["checkbox", "radio"].includes(field.type) && !field.checked) return undefined;
  const text = field.value.trim();
  if (!text) return "blank" in field.dataset ? "" : undefined;
  if ("json" in field.dataset) return JSON.parse(text);
  if ("rolls" in field.dataset) return text.split(/[\s,]+/).map(Number);
  if ("signed" in field.dataset) return text.replace(/^\+/, ""); // "+2" is a modifier, not a step up
  return field.type === "number" ? Number(text) : text;
}

// A name that ends in / adds to a list.
function put(data, [key, ...rest], value) {
  if (key === "") data.push(value);
  else if (!rest.length) data[key] = value;
  else put((data[key] ??= rest[0] === "" ? [] : {}), rest, value);
}
