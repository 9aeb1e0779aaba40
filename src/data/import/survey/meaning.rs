//! What a cell says, whatever its column.

use super::words::{self, Words};

/// A verdict is short. Anything longer is someone's own words.
const MAX_VERDICT_WORDS: usize = 4;
const MAX_VERDICT_BYTES: usize = 40;

static BLANKS: Words =
    Words::new(r"null \n nil none nan nat na n/a #n/a undefined (null) <null> - -- — – /");
static YES: Words = Words::new(
    "t true y yes x o ✓ ✔ ✅ ☑ √ ○ 〇 ⭕ 👍 ok on done complete completed finished success successful
     succeeded signed checked checkin present attend attended late makeup valid active normal approved
     confirmed achieved passed ja wahr erledigt anwesend oui vrai fait présent si sí sì sim verdadero
     verdadeiro vero hecho feito fatto presente completado concluído tak evet да истина выполнено
     是 真 对 有 正常 成功 有效 签到 已签 已签到 簽到 已簽到 打卡 已打卡 补签 已补签 補簽 迟到 完成 已完成
     签到成功 打卡成功 出勤 出席 はい 済 済み 完了 達成 예 네 출석 완료 성공",
);
/// These answer a question, and only the column's name could say which.
static NO: Words = Words::new(
    "f false n no off nope ✗ ✘ ✕ ✖ × ❌ ❎ ☐ 👎 🚫 nein falsch non faux falso não nao nee nej nei ei nie
     ne nem hayır hayir tidak không нет ложь ні όχι לא لا नहीं ไม่ ไม่ใช่ 否 假 无 無 不 不是 没有 沒有
     いいえ なし 아니오 아니요",
);
static NEGATIONS: Words = Words::new(
    "not no non never didn't didnt nicht kein pas sin sem não nao niet inte ikke nie не belum tidak
     chưa không",
);
const NEGATING_CHARACTERS: [char; 7] = ['未', '没', '沒', '不', '无', '待', '미'];
static NOT_DONE: Words = Words::new(
    "miss missed missing skip skipped fail failed failure error absent absence noshow undone unsigned
     unchecked unfinished uncompleted incomplete unsuccessful notdone pending todo planned scheduled
     cancel cancelled canceled void voided invalid deleted removed revoked reverted rejected denied
     declined expired excused frozen freeze forgot forgotten undo unsign uncheck broken
     rest paused sick 休息
     verpasst abwesend fehlgeschlagen übersprungen ausgelassen storniert gelöscht
     manqué raté absente échoué échec annulé supprimé
     ausente faltou falta fallido falhou perdido omitido pendiente pendente cancelado eliminado
     incompleto assente saltato mancato fallito annullato gemist afwezig overgeslagen nieobecny
     пропуск пропущено пропущен пропустил отсутствовал отменено удалено ошибка gagal vắng ขาด
     未签 未簽 漏签 漏簽 缺签 断签 缺卡 漏卡 未打卡 缺勤 缺席 旷工 旷课 请假 請假 失败 失敗 取消 撤销 撤銷
     作废 无效 無效 已删除 已刪除 跳过 错过 过期 欠席 欠勤 未達 未実施 スキップ キャンセル 결석 실패 취소",
);
static UNITS: Words = Words::new(
    "% s sec m min mins minutes h hours km mi steps reps pages times 秒 分 分钟 小时 次 步",
);
/// What databases write for a time that is not set.
const UNSET_DATES: [&str; 4] = ["0000-00-00", "0001-01-01", "1970-01-01", "9999-12-31"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Blank,
    /// 0, or the -1 that programs write for "none".
    Zero,
    One,
    Number,
    /// A date, a time, or other text that starts with a digit.
    Moment,
    Yes,
    No,
    /// Denies something, as `no show` does, but so do `not bad` and `no sugar`.
    Denial,
    /// No under any column's name, as `missed` is.
    NotDone,
    Word,
    Prose,
}

impl Meaning {
    pub const COUNT: usize = Self::Prose as usize + 1;

    /// `scratch` is room to work in, so that no cell allocates.
    pub fn of(text: &str, scratch: &mut String) -> Self {
        match text.as_bytes() {
            [] => Self::Blank,
            [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..] => Self::of_digits(text),
            // How MySQL's BIT(1) is written.
            [0] | b"\\0" | b"b'0'" => Self::Zero,
            [1] | b"b'1'" => Self::One,
            long if long.len() > MAX_VERDICT_BYTES => Self::Prose,
            _ => {
                words::lower_spaced(text, scratch);
                Self::of_words(scratch)
            }
        }
    }

    pub fn is_no(self) -> bool {
        matches!(self, Self::Zero | Self::No | Self::Denial | Self::NotDone)
    }

    fn of_digits(text: &str) -> Self {
        if UNSET_DATES.iter().any(|unset| text.starts_with(unset)) {
            return Self::Blank;
        }
        // As in 0.00, 0,0, 0:00, 0% and 0 min, and not in 0.5 or 0abc.
        let unit = text.trim_start_matches(|digit: char| "0.,:".contains(digit));
        let is_zero = unit.len() < text.len() && (unit.is_empty() || UNITS.has(unit.trim_start()));
        if is_zero || matches!(text, "-1" | "-1.0") {
            Self::Zero
        } else if matches!(text, "1" | "1.0") {
            Self::One
        } else if text.bytes().skip(1).all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
            Self::Number
        } else {
            Self::Moment
        }
    }

    fn of_words(text: &str) -> Self {
        if BLANKS.has(text) {
            return Self::Blank;
        }
        if NO.has(text) {
            return Self::No;
        }
        let words = || words::split(text);
        let Some(first) = words().next() else { return Self::Word };
        if words().count() > MAX_VERDICT_WORDS {
            return Self::Prose;
        }
        let negated = first.strip_prefix(NEGATING_CHARACTERS);
        let is_negated = negated.is_some() || words().any(|word| NEGATIONS.has(word));
        let has_yes =
            words().any(|word| YES.has(word)) || negated.is_some_and(|rest| YES.is_in(rest));
        // "Not deleted" is a mere denial, while "not done" and "deleted" speak for themselves.
        let has_not_done = words().any(|word| NOT_DONE.is_in(word));
        if is_negated && !has_yes && !NOT_DONE.has(first) {
            Self::Denial
        } else if is_negated || has_not_done {
            Self::NotDone
        } else if NO.has(first) && first.len() > 1 {
            Self::Denial
        } else if YES.has(text) || (YES.has(first) && first.len() > 2) {
            Self::Yes
        } else {
            Self::Word
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Meaning::{self, *};

    #[test]
    fn cells_mean_what_people_mean_by_them() {
        let cases: [(Meaning, &[&str]); 10] = [
            (Blank, &["", "NULL", "\\N", "0000-00-00 00:00:00"]),
            (Zero, &["0", "0.00", "0,0", "00:00:00", "0%", "0 min", "-1"]),
            (Moment, &["2025-01-05", "08:00", "00fa"]),
            (Number, &["10", "0.5", "-3"]),
            (Yes, &["t", "TRUE", "YES_MANUAL", "已签到", "✔️", "Checked in"]),
            (No, &["f", "False", "Nein", "否"]),
            (Denial, &["not deleted", "未删除", "no-show"]),
            (NotDone, &["missed_auto", "autoMissed", "Not done", "未签到", "签到失败", "미출석"]),
            (Word, &["Nottingham", "android", "Mississippi", "南京"]),
            (Prose, &["I missed the bus but ran anyway"]),
        ];
        for (meaning, texts) in cases {
            for text in texts {
                assert_eq!(Meaning::of(text, &mut String::new()), meaning, "{text}");
            }
        }
    }
}
