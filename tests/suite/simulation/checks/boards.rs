//! Boards, ranks and counts, by brute force.

use jiff::tz::TimeZone;

use super::differences;
use crate::{
    simulation::{
        Simulation, USERS,
        model::{Days, Programme, day_at, month_of, text},
    },
    support::*,
};

impl Simulation {
    pub(super) async fn board_faults(&self) -> Vec<String> {
        let this_month = month_of(day_at(&TimeZone::UTC, self.now));
        let last_month = month_of(this_month.start() - 1);
        let mut faults = Vec::new();
        for programme in
            self.recent_programmes().iter().filter(|programme| !programme.rules.archived)
        {
            faults.extend(
                self.count_faults(programme, *last_month.start()..=*this_month.end()).await,
            );
            for &board in &programme.rules.boards {
                faults.extend(self.faults_of(programme, board, &this_month).await);
                if board != "streak" {
                    faults.extend(self.faults_of(programme, board, &last_month).await);
                }
            }
        }
        faults
    }

    async fn count_faults(&self, programme: &Programme, days: Days) -> Vec<String> {
        let query = format!(
            r#"{{ programme(key: "{}") {{ signedCounts(from: "{}", to: "{}") {{ date users }} }} }}"#,
            programme.key,
            text(*days.start()),
            text(*days.end())
        );
        let counts = days.map(|day| {
            let signed = self.users.iter().filter(|user| user.calendar(programme).is_signed(day));
            json!({ "date": text(day), "users": signed.count() })
        });
        let expected = json!({ "signedCounts": counts.collect::<Value>() });
        differences(&programme.key, &self.app.ask(&query).await, &expected)
    }

    async fn faults_of(&self, programme: &Programme, board: &str, month: &Days) -> Vec<String> {
        let mut arguments = format!("by: {}", board.to_uppercase());
        if board != "streak" {
            arguments += &format!(r#", month: "{}""#, &text(*month.start())[..7]);
        }
        let key = &programme.key;
        let ids: Vec<usize> = (0..USERS).collect();
        let query = format!(
            r#"{{ programme(key: "{key}") {{
                    all: leaderboard({arguments}) {{ size complete entries {{ rank score name userId }} }}
                    some: leaderboard({arguments}, among: {:?}) {{ entries {{ rank score name userId }} }} }}
                users(ids: {ids:?}) {{ standing(programme: "{key}") {{ rank({arguments}) {{ rank score name userId }} }} }} }}"#,
            &ids[1..]
        );
        let entries = self.ranking(programme, board, month, &ids);
        let own_ranks = ids.iter().map(|id| {
            let id = id.to_string();
            json!({ "standing": { "rank": entries.iter().find(|entry| entry["userId"] == id) } })
        });
        let expected = json!({ "data": {
            "programme": {
                "all": { "size": entries.len(), "complete": true, "entries": entries },
                "some": { "entries": self.ranking(programme, board, month, &ids[1..]) },
            },
            "users": own_ranks.collect::<Value>(),
        }, "errors": null });
        differences(&format!("{key}({arguments})"), &self.app.send(&query).await, &expected)
    }

    fn ranking(
        &self,
        programme: &Programme,
        board: &str,
        month: &Days,
        ids: &[usize],
    ) -> Vec<Value> {
        let scores =
            ids.iter().map(|&id| (self.users[id].score(programme, board, month.clone()), id));
        let mut scores: Vec<(i64, usize)> = scores.filter(|&(score, _)| score > 0).collect();
        scores.sort_by_key(|&(score, id)| (-score, id));
        let entry = |&(score, id): &(i64, usize)| {
            json!({
                "rank": 1 + scores.iter().filter(|&&(other, _)| other > score).count(),
                "score": score,
                "name": self.users[id].settings["boardName"],
                "userId": id.to_string(),
            })
        };
        scores.iter().map(entry).collect()
    }
}
