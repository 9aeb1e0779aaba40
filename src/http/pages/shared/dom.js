// Strings only ever become text nodes here, so no user's text can turn into markup.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes, ...children) {
  const created = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) created.setAttribute(key, value);
  created.append(...children);
  return created;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  byId(id).textContent = text;
}

/**
 * Redraws a row of buttons of which one is chosen, and keeps the focus on the one that had it.
 * @param {string} id
 * @param {HTMLElement[]} buttons Each has a `value`.
 * @param {string} chosen
 */
export function replaceChoices(id, buttons, chosen) {
  const focused = byId(id).querySelector(":focus")?.getAttribute("value");
  byId(id).replaceChildren(...buttons);
  for (const button of buttons) {
    button.ariaPressed = String(button.getAttribute("value") === chosen);
    if (button.getAttribute("value") === focused) button.focus();
  }
}
