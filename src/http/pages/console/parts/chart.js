// A bar for each day, with the same figures as a table for those who cannot point at a bar.

import { formatDate, formatShortDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { words } from "../words.js";
import { table } from "./layout.js";

/** @typedef {{date: string, value: number, text: string, standsOut: boolean}} Bar */

/**
 * @param {string} measure What the bars count.
 * @param {Bar[]} bars
 */
export function barChart(measure, bars) {
  const top = roundedUp(Math.max(...bars.map(({ value }) => value)));
  const scale = [top, top / 2, 0].map((value) => element("span", {}, formatNumber(value)));
  const marked = new Set([bars[0], bars[Math.floor(bars.length / 2)], bars.at(-1)]);
  const dates = [...marked].map((bar) =>
    element("span", {}, bar ? formatDate(bar.date, { month: "short", day: "numeric" }) : ""),
  );
  const picture = element(
    "div",
    { class: "chart", role: "img", "aria-label": measure },
    element("div", { class: "scale" }, ...scale),
    element("div", { class: "bars" }, ...bars.map((bar) => drawBar(bar, top))),
    element("div", { class: "dates" }, ...dates),
  );
  const figures = table([words().date, measure], bars.map(({ date, text }) => [formatShortDay(date), text]));
  return element("div", {}, picture, element("details", {}, element("summary", {}, words().figures), figures));
}

/**
 * @param {Bar} bar
 * @param {number} top
 */
function drawBar({ date, value, text, standsOut }, top) {
  const bar = element("span", { title: `${formatShortDay(date)}: ${text}` });
  bar.classList.toggle("stands-out", standsOut);
  bar.style.setProperty("--height", `${(100 * value) / top}%`);
  return bar;
}

/**
 * A round number whose half is whole, for the top of the scale.
 * @param {number} highest
 */
function roundedUp(highest) {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 3)));
  return step * Math.max(1, Math.ceil(highest / step));
}
