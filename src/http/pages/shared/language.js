// Which language the pages speak: the one chosen here before, else the browser's.

import { byId } from "./dom.js";
import { allTabs } from "./storage.js";

const preferred = [allTabs.get("language"), ...navigator.languages].find((tag) =>
  /^(en|zh)\b/.test(tag ?? ""),
);

/** @type {"en" | "zh-CN"} */
export let language = preferred?.startsWith("zh") ? "zh-CN" : "en";

/**
 * Gives a function that returns the messages in the current language.
 * @template Messages
 * @param {Messages} english
 * @param {NoInfer<Messages>} chinese
 */
export function translated(english, chinese) {
  return () => (language === "en" ? english : chinese);
}

/** @param {() => void} onSwitch Called when the page's #language button has been pressed. */
export function watchLanguage(onSwitch) {
  byId("language").addEventListener("click", () => {
    language = otherLanguage();
    allTabs.set("language", language);
    onSwitch();
  });
}

function otherLanguage() {
  return language === "en" ? "zh-CN" : "en";
}

/**
 * Fills in the title, the #language button and the fixed text, which the HTML names with data-label.
 * @param {{title: string} & Record<string, string>} labels
 */
export function renderLabels(labels) {
  document.documentElement.lang = language;
  document.title = `${labels.title} · daybit`;
  for (const labelled of document.querySelectorAll("[data-label]")) {
    labelled.textContent = labels[labelled.getAttribute("data-label") ?? ""] ?? "";
  }
  const button = byId("language");
  button.textContent = language === "en" ? "中文" : "English";
  button.lang = otherLanguage();
}

/** @param {string[]} sentences */
export function joinSentences(sentences) {
  return sentences.join(language === "en" ? " " : "");
}

/** @param {number} number */
export function formatNumber(number) {
  return number.toLocaleString(language);
}

/**
 * "1 day" or "1,200 days", for English messages.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;
}
