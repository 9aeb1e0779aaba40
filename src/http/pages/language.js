/* exported language, words, switchLanguage, renderLabels */
// Which language the page speaks: the one chosen here before, else the browser's.

/** @type {keyof typeof MESSAGES} */
let language = [recall("language"), ...navigator.languages]
  .find((tag) => /^(en|zh)\b/.test(tag ?? ""))
  ?.startsWith("zh")
  ? "zh-CN"
  : "en";

function words() {
  return MESSAGES[language];
}

function otherLanguage() {
  return language === "en" ? "zh-CN" : "en";
}

function switchLanguage() {
  language = otherLanguage();
  remember("language", language);
}

/** Fills in the fixed text, which the HTML names with data-label. */
function renderLabels() {
  document.documentElement.lang = language;
  document.title = `${words().labels.title} · daybit`;
  for (const [key, text] of Object.entries(words().labels)) {
    for (const labelled of document.querySelectorAll(`[data-label="${key}"]`)) {
      labelled.textContent = text;
    }
  }
  setText("language", words().otherLanguage);
  byId("language").lang = otherLanguage();
}
