//! What a column's name says that it is for.

use super::words::{self, Words};

static REMOVALS: Words = Words::new(
    "del delete deleted deletion removed discarded destroyed trashed cancel cancelled canceled
     cancellation revoked reverted void voided invalid undone rejected miss missed skip skipped absent
     failed delflag archived deleteflag deletedat deletetime gelöscht supprimé eliminado borrado удалено
     删除 刪除 削除 삭제 取消 撤销 作废 缺勤 漏签",
);
static OUTCOMES: Words = Words::new(
    "status state result outcome done complete completed finished success successful succeeded
     achieved sign signed signin checkin checked checkedin attended attendance present valid active
     enabled erledigt ergebnis anwesend statut état fait résultat estado resultado completado hecho
     asistencia feito stato esito статус результат выполнено
     状态 狀態 结果 結果 完成 签到 簽到 打卡 出勤 有效 成功 状態 状況 出欠 ステータス 상태 출석 완료",
);
/// These follow a word without changing what the column is about, as in `checked_in`.
static SUFFIXES: Words = Words::new("in flag code id yn today");
static TIMES: Words = Words::new("at on time date 时间 時間 日期");
static AMOUNTS: Words = Words::new(
    "count cnt times value amount quantity qty progress duration minutes seconds steps reps sessions
     checkins distance score xp anzahl wert valeur valor cantidad 次数 次數 数量 时长 步数 回数 횟수",
);
/// Words that make a name a question, whatever else is in it.
static QUESTIONS: Words = Words::new("is has was did 是否");
static EARNINGS: Words = Words::new(
    "point points reward rewards award awarded bonus coin coins credit credits gold quota balance exp
     streak consecutive continuous continue rung level rank punkte puntos pontos
     积分 積分 奖励 獎勵 金币 连续 連續 连签 ポイント 포인트",
);
/// These count only as the whole name: `day` and `row_number` do, and `rest_day` does not.
static POSITIONS: Words = Words::new(
    "day weekday dow week month year hour minute second of row rownum no num number unnamed 0 星期
     time 时间 時間",
);
static POSITION_ENDINGS: Words = Words::new(
    "index idx seq sequence offset version revision lat latitude lng lon longitude 序号 序號 版本 经度 纬度",
);
static LABELS: Words = Words::new(
    "id uid uuid guid userid username nickname email phone mobile ip country region language
     lang locale gender sex city address place location 城市 地址 地点 编号 編號 姓名 昵称 名称 手机 性别 性別 国家",
);
static NOTES: Words = Words::new(
    "note notes comment comments remark remarks memo description text message content name title mood
     notiz kommentar bemerkung commentaire nota notas comentario 备注 備註 備考 说明 描述 内容 心情 メモ 메모",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `status`, which `export` writes. Any value that it does not write is in doubt.
    Status,
    /// `completed`, `state`: unless it is the same in every row, each value must be a yes.
    Outcome,
    /// `deleted_at`, `skipped`: it must not be set.
    Removal,
    /// `count`, `minutes`: it must not be zero or left out.
    Amount,
    /// `completed_at`: the same, but 00:00 is midnight.
    DoneAt,
    /// `points`, `streak`, `index`: zero is a number like any other.
    Figure,
    /// `habit_id`, `country`: it says nothing, even if it is `0` or `NO`.
    Label,
    /// `notes`: people's own words.
    Notes,
    Unknown,
}

impl Role {
    pub fn of(name: &str) -> Self {
        let mut lowered = String::new();
        words::lower_spaced(name, &mut lowered);
        let all: Vec<&str> = words::split(&lowered).collect();
        // A name in one case has no breaks, as in `isdeleted`.
        let names = |list: &Words, word: &str| list.ends(word.strip_prefix("is").unwrap_or(word));
        let has = |list: &Words| all.iter().any(|word| list.is_in(word) || names(list, word));
        let Some(subject) = all.iter().rfind(|word| !SUFFIXES.has(word)).or(all.last()) else {
            // Data frames write their running number under no name, and tables under `#`.
            return Self::Figure;
        };
        let is_negated = lowered.starts_with('未') || matches!(all[..], ["no" | "not", _, ..]);
        // `status_id` holds a status, while `checkin_id` is only an id.
        let is_id = lowered.ends_with("id") && (all.last() == Some(&"id") || !lowered.is_ascii());
        if has(&REMOVALS) || is_negated {
            Self::Removal
        } else if is_id && *subject != "status" {
            Self::Label
        } else if names(&OUTCOMES, subject) || all.contains(&"status") {
            Self::Outcome
        } else if has(&QUESTIONS) {
            Self::Unknown
        } else if has(&LABELS) {
            Self::Label
        } else if has(&NOTES) {
            Self::Notes
        } else if has(&EARNINGS)
            || POSITION_ENDINGS.ends(subject)
            || all.iter().all(|word| POSITIONS.has(word))
        {
            Self::Figure
        } else if has(&AMOUNTS) {
            Self::Amount
        } else if has(&OUTCOMES) && TIMES.ends(subject) {
            Self::DoneAt
        } else {
            Self::Unknown
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Role::{self, *};

    #[test]
    fn names_give_roles() {
        let cases: [(Role, &[&str]); 8] = [
            (Outcome, &["is_sign", "checkedIn", "ISDONE", "status_id", "签到状态", "是否签到"]),
            (Removal, &["delete_time", "isdeleted", "cancelledAt", "no_show", "删除时间"]),
            (Amount, &["Value", "sign_count"]),
            (DoneAt, &["completed_at", "签到时间"]),
            (Figure, &["", "#", "Unnamed: 0", "sign_points", "streak_count", "连续签到天数"]),
            (Label, &["id", "checkin_id", "habitID", "活动ID", "Country"]),
            (Notes, &["CommentText", "签到备注"]),
            (Unknown, &["sign_type", "paid", "walk", "rest_day", "has_streak"]),
        ];
        for (role, names) in cases {
            for name in names {
                assert_eq!(Role::of(name), role, "{name}");
            }
        }
    }
}
