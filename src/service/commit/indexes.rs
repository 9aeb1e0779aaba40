//! What a change means for counts, boards and timers.

use super::Committer;
use crate::{
    domain::{
        Board, History, Month, MonthBits, Need, Now, Placings, Programme, ProgrammeId, Track,
        writes::{Change, Extent},
    },
    service::{counts::Counts, names, snapshot::State},
    store::{Commit, Score},
};

/// `is_catching_up` says that the indexes may not have the user as they were.
pub fn add_scores(
    committer: &Committer<'_>,
    before: &History,
    change: &mut Change,
    commit: &mut Commit,
    is_catching_up: bool,
) -> Result<(), Need> {
    let Committer { catalogue, now, .. } = *committer;
    if matches!(change.extent, Extent::Progress) && !is_catching_up {
        return Ok(());
    }
    for id in change.programmes.clone() {
        let programme = catalogue.get(id);
        if !programme.has_indexes() {
            continue;
        }
        let Placings { scores, timer, .. } = change.place(programme, now)?;
        let calendar_before = before.in_programme(programme, now)?.stored_calendar();
        let sets_all = is_catching_up || change.extent == Extent::Erasure;
        for (board, month, score) in scores {
            let is_as_it_was = board != Board::Streak
                && (change.extent == Extent::Pruning
                    || Placings::score(calendar_before, board, month) == Ok(score));
            if sets_all || !is_as_it_was {
                add_score(commit, programme, board, month, score);
            }
        }
        if change.extent == Extent::Erasure {
            leave_old_boards(commit, programme, before.track(id)?, now);
        }
        if let Some(index) = names::timers(programme) {
            commit.scores.push(Score { index, score: timer.map(|due| due.unix_seconds()) });
        }
    }
    Ok(())
}

/// Those of earlier months, which nobody is shown and which may not have been swept yet.
fn leave_old_boards(commit: &mut Commit, programme: &Programme, track: &Track, now: &Now) {
    for &(month, signed) in track.months.loaded() {
        if month < Placings::months(now).0 && !signed.is_empty() {
            add_score(commit, programme, Board::MonthDays, Some(month), 0);
            add_score(commit, programme, Board::MonthPoints, Some(month), 0);
        }
    }
}

fn add_score(
    commit: &mut Commit,
    programme: &Programme,
    board: Board,
    month: Option<Month>,
    score: u32,
) {
    if let Some(index) = names::board(programme, board, month) {
        commit.scores.push(Score { index, score: (score > 0).then(|| -i64::from(score)) });
    }
}

/// `pass` is the account's mark after the change.
pub fn add_counts(
    committer: &Committer<'_>,
    before: &State,
    change: &Change,
    pass: u32,
    commit: &mut Commit,
) -> Result<(), Need> {
    let counts = &committer.catalogue.counts;
    let (was_counted, is_counted) = (counts.includes(before.books.pass), counts.includes(pass));
    let (first, last) = Counts::months(committer.now);
    let mut programmes = change.programmes.clone();
    if was_counted != is_counted || change.extent == Extent::Erasure {
        before.history.default.months.require(first, last)?;
        programmes.push(ProgrammeId::DEFAULT);
        programmes.extend(before.history.profile.joined.iter().copied());
        programmes.sort_unstable();
        programmes.dedup();
    }

    for id in programmes {
        let old = &before.history.track(id).or(Err(Need::Standings))?.months;
        let new = match change.extent {
            Extent::Pruning => old,
            _ => &change.after.track(id)?.months,
        };
        let listed = if change.extent == Extent::Erasure { old } else { new };
        for &(month, _) in listed.loaded().iter().filter(|(month, _)| *month >= first) {
            // A recount leaves the months that were pruned before it.
            let counted = |days: MonthBits, is_included: bool| {
                if is_included || month < counts.since { days } else { MonthBits::NONE }
            };
            let from = counted(old.signed(month)?, was_counted);
            let to = counted(new.signed(month)?, is_counted);
            commit.additions.extend(counts.changes(id, month, from, to));
        }
    }
    Ok(())
}
