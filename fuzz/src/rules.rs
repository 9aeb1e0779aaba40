use std::collections::BTreeMap;

use daybit::{
    domain::{
        History, Need, Now, Participant, Placings, Programme, Span, WalletChange, Zone,
        writes::{self, Change, CheckInRequest, MakeUpRequest, When},
    },
    service::stored::{self, account::Books},
};

/// Reads and writes a user, all of whom is loaded, in every way. What a write leaves must be storable.
pub fn apply_every_rule(history: &History, programmes: &[Programme], now: &Now) {
    let mut changes = vec![
        writes::set_zone(history, programmes, &Zone::default(), now).unwrap().change,
        writes::prune(history, programmes, now.month(), now).unwrap().change,
        writes::erase(history, programmes, now).unwrap().change,
    ];
    for programme in programmes {
        let user = history.in_programme(programme, now).unwrap();
        read(user).unwrap();
        changes.extend(write(user).unwrap());
        // A timer that was still due after it had fired would fire for ever.
        let mut fired = writes::tick(user).unwrap().change.unwrap();
        assert!(fired.place(programme, now).unwrap().timer.is_none_or(|at| at > now.instant));
    }
    for Change { after, programmes, .. } in changes.into_iter().flatten() {
        let account =
            stored::account::encode(&after.profile, &after.default.standing, &Books::default());
        stored::account::decode(Some(&account)).unwrap();
        for id in programmes {
            let standing = stored::standing::encode(after.track(id).unwrap());
            stored::standing::decode(Some(&standing)).unwrap();
        }
    }
}

fn last_weeks(user: Participant<'_>) -> Span {
    Span { from: user.today().shifted(-40), to: user.today() }
}

fn read(user: Participant<'_>) -> Result<(), Need> {
    let calendar = user.calendar()?;
    calendar.days(last_weeks(user), |date, _| calendar.excuse_on(date))?;
    calendar.tally(calendar.span_to(user.today())?)?;
    calendar.days_this_week()?;
    calendar.streaks().best()?;
    calendar.streaks().last_break()?;
    calendar.streaks().ends_at()?;
    Placings::of(calendar)?;
    writes::next_reward(user)?.points();
    Ok(())
}

fn write(user: Participant<'_>) -> Result<Vec<Option<Change>>, Need> {
    let check_in =
        CheckInRequest { when: When::Today, amount: 9, may_be_late: true, amount_days: 7 };
    let make_up = MakeUpRequest { date: user.today().previous(), free: false, max_points: None };
    Ok(vec![
        writes::check_in(user, check_in)?.change,
        writes::make_up(user, make_up)?.change,
        writes::adjust_wallet(user, WalletChange::freezes(1))?.change,
        writes::pause(user, last_weeks(user), false)?.change,
        writes::resume(user)?.change,
        writes::revoke(user, last_weeks(user), &BTreeMap::new())?.change,
    ])
}
