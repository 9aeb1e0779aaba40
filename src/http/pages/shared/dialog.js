// A modal question. Its buttons with a `value` answer it, and Escape gives the empty answer.

/** Longer than the gap within a double tap. */
const OPENING_MS = 600;

/**
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>} The value of the button that was pressed.
 */
export function ask(dialog) {
  // A dialog opens under the finger, so the second tap of a double tap would answer it.
  dialog.classList.add("opening");
  const opening = setTimeout(() => dialog.classList.remove("opening"), OPENING_MS);
  dialog.onclick = ({ target }) => {
    if (!(target instanceof HTMLButtonElement && target.hasAttribute("value"))) return;
    // A form's own button closes the dialog by itself, once the fields are valid.
    if (!(target.type === "submit" && target.form?.method === "dialog")) dialog.close(target.value);
  };
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      clearTimeout(opening);
      resolve(dialog.returnValue);
    };
  });
}

export function dismissDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close("");
}
