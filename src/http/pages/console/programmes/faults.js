// Why the server refuses a definition, in the form's words. The server's own name each setting by
// its path, and are only in English. The fields catch a number that is out of range by themselves.

import { formatShortDay } from "../../shared/dates.js";
import { explainError } from "../../shared/errors.js";
import { joinSentences, translated } from "../../shared/language.js";
import { allSettings } from "./settings.js";
import { words } from "./words.js";

/** @import { RequestError } from "../../shared/request.js" */

const explanations = translated(
  {
    "to must not be before from": "The last day is before the first.",
    "may open or close only dates": "Days that have begun anywhere cannot be opened or closed. The first that has not is DATE.",
    "archived needs": "Only a programme that is over, or has not begun, can be archived.",
    "at most six days": "At least one day of the week must not be a rest day.",
    "needs from": "Counting all days, and never starting again, needs the programme to have a first day.",
    "needs the programme's from": "A total needs the programme to have a first day.",
    "never be reached": "Nobody could reach that many days.",
    "freezes must be 0": "A weekly programme cannot give freezes.",
    "key is used twice": "Two of them have the same name.",
  },
  {
    "to must not be before from": "结束日期早于开始日期。",
    "may open or close only dates": "已在任一时区开始的日期不能再开放或关闭。最早可更改的是 DATE。",
    "archived needs": "只有已结束或尚未开始的活动才能归档。",
    "at most six days": "每周至少要有一天不是休息日。",
    "needs from": "按累计天数计算且从不重置时，活动必须有开始日期。",
    "needs the programme's from": "累计类里程碑要求活动有开始日期。",
    "never be reached": "这个天数不可能达到。",
    "freezes must be 0": "按周连签的活动不能发放冻结卡。",
    "key is used twice": "有两项名称相同。",
  },
);

/** @param {RequestError} error */
export function explainFaults(error) {
  if (error.code !== "BAD_USER_INPUT") return explainError(error);
  return joinSentences(error.message.split(/; (?=[a-z_.]+ )/).map(explainFault));
}

/** @param {string} fault Such as `rewards.boosts "vip": key is used twice`. */
function explainFault(fault) {
  const [, name, item, complaint = fault] = fault.match(/^([a-z_.]+) (".*"): (.*)/s) ?? fault.match(/^([a-z_.]+)/) ?? [];
  const setting = allSettings().find((field) => field.name === name);
  const [, known] = Object.entries(explanations()).find(([part]) => complaint.includes(part)) ?? [];
  if (!setting || !known) return fault;
  const sentence = known.replace("DATE", () => formatShortDay(complaint.match(/\d{4}-\d\d-\d\d/)?.[0] ?? ""));
  return words().labelled(item ? `${setting.label} ${item}` : setting.label, sentence);
}
