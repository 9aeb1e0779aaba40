//! Random writes from several handles, through laps of the journal's hand, against plain maps.

use std::collections::BTreeMap;

use daybit::{
    domain::UserId,
    store::{Addition, CursorMove, KEPT_FOR_EVER, LogRange, Partition, Score, Shelf},
};
use futures_util::TryStreamExt;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;

const USERS: u64 = 2_000;
/// With accounts this large, a lap takes some 1,500 commits.
const ACCOUNT_BYTES: usize = 28_000;

#[derive(Default)]
struct Model {
    /// The number of each user's last commit, which their account and ledger record hold.
    versions: BTreeMap<u64, u32>,
    scores: BTreeMap<UserId, i64>,
    commits: u32,
}

fn ledger() -> Cell {
    Cell::Record(Shelf::Ledger, b"entry"[..].into())
}

fn stamped(version: u32, length: usize) -> Vec<u8> {
    [&KEPT_FOR_EVER.to_be_bytes()[..], &version.to_be_bytes(), &vec![0; length]].concat()
}

impl Model {
    fn commit(&mut self, id: u64, random: &mut StdRng) -> Commit {
        self.commits += 1;
        let mut commit = put(id, Cell::Account, stamped(self.commits, ACCOUNT_BYTES));
        commit.edits.push(Edit::unguarded(ledger(), Action::Put(stamped(self.commits, 0))));
        let mut score = Some(random.random_range(-150..150));
        self.versions.insert(id, self.commits);
        if random.random_ratio(1, 8) {
            let cells = [Cell::Account, Cell::Shelf(Shelf::Ledger)];
            commit.edits = cells.map(|cell| Edit::unguarded(cell, Action::Delete)).into();
            self.versions.remove(&id);
            score = None;
        }
        match score {
            Some(score) => self.scores.insert(id.into(), score),
            None => self.scores.remove(&id.into()),
        };
        commit.scores.push(Score { index: "board".into(), score });
        commit.additions.push(Addition { counters: "commits".into(), field: 0, amount: 1 });
        commit.events.push(Vec::new());
        commit
    }

    async fn assert_matches(&self, handle: &Handle) {
        for (cell, length) in [(Cell::Account, ACCOUNT_BYTES), (ledger(), 0)] {
            for (id, value) in (0..).zip(values(handle, 0..USERS, cell).await) {
                assert!(value == self.versions.get(&id).map(|&last| stamped(last, length)), "{id}");
            }
        }
        assert_eq!(handle.scan().try_concat().await.unwrap().len(), self.versions.len());

        let mut members: Vec<_> = self.scores.clone().into_iter().collect();
        members.sort_by_key(|&(_, score)| score);
        assert!(handle.first_members("board".into(), usize::MAX).await.unwrap() == members);
        for limit in [-129, -64, -1, 0, 70, i64::MAX] {
            let below = members.iter().filter(|(_, score)| *score < limit).count() as u64;
            assert_eq!(handle.count_below(vec![("board".into(), limit)]).await.unwrap(), [below]);
        }
        let counted = handle.counters(vec!["commits".into()]).await.unwrap();
        assert_eq!(counted, [[(0, self.commits.into())]]);

        let mut events = 0;
        let states = handle.log_states(Partition::all().collect()).await;
        for (partition, state) in Partition::all().zip(states) {
            let state = state.unwrap();
            let all = LogRange { partition, after: 0, last: u64::MAX };
            let entries = handle.log_entries(vec![all]).await.remove(0).unwrap();
            assert!(entries.iter().map(|(place, _)| *place).eq(state.tail() + 1..=state.head));
            events += state.head;
        }
        assert_eq!(events, u64::from(self.commits));
    }
}

async fn acknowledge_all(handle: &Handle) {
    let states = handle.log_states(Partition::all().collect()).await;
    let advance = |position| CursorMove::Advance { position, event_start: Vec::new() };
    let moves = Partition::all().zip(states.into_iter().map(|state| advance(state.unwrap().head)));
    handle.move_cursors("all", moves.collect()).await.unwrap();
}

#[tokio::test]
async fn every_handle_agrees_with_the_model_however_far_behind_it_is() {
    let store = Store::embedded().await;
    let idle = open(&store, Purpose::Serve).await;
    let command = open(&store, Purpose::Fill).await;
    let mut server = open(&store, Purpose::Serve).await;
    let everywhere = Partition::all().map(|partition| (partition, CursorMove::Create));
    server.move_cursors("all", everywhere.collect()).await.unwrap();

    let mut random = StdRng::seed_from_u64(3);
    let mut model = Model::default();
    for batch in 1..=150 {
        let mut commits = Vec::new();
        for _ in 0..60 {
            commits.push(model.commit(random.random_range(0..USERS), &mut random));
        }
        store_all(if batch % 7 == 0 { &command } else { &server }, commits).await;
        if batch % 20 == 0 {
            acknowledge_all(&server).await;
        }
        if batch == 80 {
            server.discard("board".into()).await.unwrap();
            model.scores.clear();
        }
        if batch % 50 == 5 {
            model.assert_matches(&server).await;
            model.assert_matches(&idle).await;
            server = open(&store, Purpose::Serve).await;
        }
    }
    for handle in [&server, &command, &idle, &open(&store, Purpose::Read).await] {
        model.assert_matches(handle).await;
    }
    assert_journal_is_short(&store);
}

#[tokio::test]
async fn the_journal_stays_short_when_each_id_is_above_the_last() {
    let store = Store::embedded().await;
    let server = open(&store, Purpose::Serve).await;
    for first in (100_000..106_000).step_by(100) {
        let commits = (first..first + 100).map(|id| put(id, Cell::Account, vec![1; ACCOUNT_BYTES]));
        store_all(&server, commits).await;
    }
    assert_journal_is_short(&store);
}

/// Each test journals 160 MiB or more.
fn assert_journal_is_short(store: &Store) {
    use redb::{ReadableDatabase, ReadableTableMetadata};

    let transaction = shared_file().open_read_only(file_of(store)).unwrap().begin_read().unwrap();
    let journal = transaction.open_table(redb::TableDefinition::<u64, &[u8]>::new("changes"));
    let mebibytes = journal.unwrap().stats().unwrap().stored_bytes() >> 20;
    assert!(mebibytes < 80, "{mebibytes}");
}
