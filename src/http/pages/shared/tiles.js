// The mark on a day's tile, for each look that tiles.css draws.

/** Each has a shape as well as a colour. U+FE0E keeps the snowflake from being an emoji. */
export const MARKS = {
  SIGNED: "✓",
  MADE_UP: "↺",
  FROZEN: "❄\uFE0E",
  EXCUSED: "–",
  MISSED: "×",
  DAY_OFF: "·",
  REVOKED: "⊘",
  PRUNED: "?",
  OPEN: "○",
  MENDABLE: "+",
  CLOSED: "",
  BEFORE_FIRST: "",
  FUTURE: "",
};
