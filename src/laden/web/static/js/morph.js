// Brings part of the page up to date in place, so that focus, typing and scrolling go on.

// Attributes that the browser or our scripts set, and that the server knows nothing of.
const STATE = new Set(["open", "data-dirty", "aria-busy", "aria-expanded", "aria-activedescendant"]);

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  children(element, template.content);
}

function children(old, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  // What goes is removed first, so that what stays needn't move: moving a field takes its focus.
  for (const node of [...old.children]) if (node.id && !ids.has(node.id)) node.remove();
  const named = new Map([...old.children].map((node) => [node.id, node]));
  let at = old.firstChild;
  for (const node of wanted) {
    const twin = node.id ? named.get(node.id) : at?.id ? null : at;
    if (twin?.nodeName !== node.nodeName) {
      old.insertBefore(node, at);
      continue;
    }
    if (node.id) while (at !== twin && !at.id) at = remove(at);
    if (twin === at) at = at.nextSibling;
    else old.insertBefore(twin, at);
    update(twin, node);
  }
  while (at) at = remove(at);
}

function remove(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  if (old.hasAttribute("data-dirty")) return updateEdited(old, fresh);
  const isReset = old.matches("input, textarea") && (old.defaultValue !== fresh.defaultValue || old.defaultChecked !== fresh.defaultChecked);
  const chosen = fresh.value;
  attributes(old, fresh);
  if (old.closest("form[data-refresh]")) keepEdited(old, fresh);
  children(old, fresh);
  // A browser shows a new default only in a field that has never been edited.
  if (isReset) Object.assign(old, { value: old.defaultValue, checked: old.defaultChecked });
  if (old.matches("select")) old.value = chosen;
}

// What was typed or chosen stays. So does a choice that is gone, rather than become another.
function updateEdited(old, fresh) {
  const { value, selectedOptions } = old;
  if (selectedOptions?.length && ![...fresh.options].some((option) => option.value === value)) {
    fresh.append(selectedOptions[0].cloneNode(true));
  }
  attributes(old, fresh);
  children(old, fresh);
  if (selectedOptions) old.value = value;
}

// A mistake in one field may leave others out of the redrawn form. Those that are filled in stay.
function keepEdited(old, fresh) {
  const twin = (node) => node.id && [...fresh.children].find(({ id }) => id === node.id);
  let next = null;
  for (const node of [...old.children].reverse()) {
    const isFilled = node.id && [...node.querySelectorAll("[data-dirty]")].some((field) => field.value);
    next = twin(node) || (isFilled ? fresh.insertBefore(node.cloneNode(true), next) : next);
  }
}

function attributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!STATE.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!STATE.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}
