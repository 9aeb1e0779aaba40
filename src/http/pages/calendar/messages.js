import { translated } from "../shared/language.js";
import { CHINESE } from "./chinese.js";
import { ENGLISH } from "./english.js";

export const words = translated(ENGLISH, CHINESE);
