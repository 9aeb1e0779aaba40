// Where in the console the reader is. It is in the fragment, so users' ids reach no server's log.

/** @typedef {{view?: string} & Record<string, string>} Place */

/** @returns {Place} */
export function currentPlace() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Place} place */
export function addressOf(place) {
  return `#${new URLSearchParams(place)}`;
}

/** @param {Place} place */
export function goTo(place) {
  location.hash = addressOf(place);
}

/**
 * For a change within a screen, which the Back button need not step through.
 * @param {Place} changes
 */
export function amendPlace(changes) {
  location.replace(addressOf({ ...currentPlace(), ...changes }));
}
