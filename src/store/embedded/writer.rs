//! Turns a batch of commits into a draft.

use super::{
    cells,
    expiry::Sweeper,
    fault::DiskResult,
    indexes::Placer,
    log,
    names::Numbers,
    shelves,
    sums::{self, Sums},
    user_row::{EditedRow, UserRow, row_key},
    view::View,
};
use crate::store::{Action, Addition, Cell, Commit, Edit, Guard, Owner, Verdict};

pub fn apply_all(
    view: &mut View,
    jobs: &[Vec<Commit>],
    sweeper: &Sweeper,
) -> DiskResult<Vec<Vec<Verdict>>> {
    let mut writer = Writer {
        keeps_events: log::has_ever_had_consumers(view)?,
        view,
        numbers: Numbers::default(),
        sums: Sums::default(),
        placer: Placer::default(),
        records_written: 0,
    };
    let mut verdicts = Vec::with_capacity(jobs.len());
    for commits in jobs {
        verdicts.push(commits.iter().map(|commit| writer.apply(commit)).collect::<Result<_, _>>()?);
    }
    let Writer { sums, placer, records_written, .. } = writer;
    sums.finish(view)?;
    placer.finish(view)?;
    if !view.draft.is_empty()
        && let Some(earliest) = jobs.iter().flatten().map(|commit| commit.at).min()
    {
        sweeper.sweep(view, earliest, records_written)?;
    }
    Ok(verdicts)
}

struct Writer<'v, 't> {
    view: &'v mut View<'t>,
    numbers: Numbers,
    sums: Sums,
    placer: Placer,
    keeps_events: bool,
    records_written: usize,
}

impl Writer<'_, '_> {
    fn apply(&mut self, commit: &Commit) -> DiskResult<Verdict> {
        let Commit { owner, edits, .. } = commit;
        if commit.catalogue_version.is_some_and(|own| own < self.view.header.catalogue_version) {
            return Ok(Verdict::Outdated);
        }
        let stored = match owner {
            Owner::User(user) => self.view.get(&row_key(user))?,
            Owner::Partition(_) => None,
        };
        let row = UserRow::parse(stored.as_deref())?;
        for Edit { cell, guard, .. } in edits {
            if let Guard::Is(expected) = guard
                && *expected != cells::value(self.view, owner, row, cell)?
            {
                return Ok(Verdict::Conflict);
            }
        }

        let mut row = row.edit()?;
        for edit in edits {
            self.edit(owner, &mut row, edit)?;
        }
        self.place(commit, &mut row)?;
        let row = row.encode();
        if row.as_deref() != stored.as_deref() {
            self.view.draft.set(row_key(cells::user(owner)?), row);
        }
        for Addition { counters, field, amount } in &commit.additions {
            let number = self.numbers.find_or_add(self.view, counters)?;
            self.sums.add(sums::counter_key(number, *field), *amount);
        }
        if self.keeps_events {
            log::append(self.view, owner.partition(), &commit.events)?;
        }
        Ok(Verdict::Stored)
    }

    fn edit<'a>(
        &mut self,
        owner: &Owner,
        row: &mut EditedRow<'a>,
        Edit { cell, action, .. }: &'a Edit,
    ) -> DiskResult<()> {
        let value = match action {
            Action::Keep => return Ok(()),
            Action::Put(value) => Some(&value[..]),
            Action::Delete => None,
        };
        match cell {
            Cell::Account => row.set_account(value),
            Cell::Month(month) => row.set_month(*month, value),
            Cell::Standing(programme) => row.set_standing(*programme, value),
            Cell::Record(shelf, name) => {
                let key = shelves::key(cells::user(owner)?, *shelf).with(name);
                self.view.draft.set(key, value.map(Box::from));
                self.records_written += 1;
            }
            Cell::Shelf(shelf) => shelves::delete(self.view, cells::user(owner)?, *shelf)?,
            Cell::Shared(name) => {
                self.view.draft.set(cells::shared_key(owner, name), value.map(Box::from));
            }
            Cell::LogHead => {}
        }
        Ok(())
    }

    fn place(&mut self, commit: &Commit, row: &mut EditedRow<'_>) -> DiskResult<()> {
        for score in &commit.scores {
            let number = match score.score {
                Some(_) => Some(self.numbers.find_or_add(self.view, &score.index)?),
                None => self.numbers.find(self.view, &score.index)?,
            };
            let Some(index) = number else { continue };
            let user = cells::user(&commit.owner)?;
            let draft = &mut self.view.draft;
            self.placer.place(draft, &mut self.sums, user, &mut row.scores, index, score.score);
        }
        self.numbers.drop_discarded(self.view, &mut row.scores)
    }
}
