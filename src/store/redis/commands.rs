//! Commands for a script to run. Each costs Redis about as much as ten more items in one that it
//! runs anyway, so items of one kind are joined.

use foldhash::HashMap;

use super::{call::KeyNumber, list::List};

/// Lua can pass only so many values to a function.
const MAX_WORDS: u32 = 4_000;

/// Where an item's answer is among the replies.
#[derive(Clone, Copy)]
pub struct Place {
    pub command: usize,
    pub item: usize,
}

struct Command {
    name: &'static str,
    words: List,
    items: usize,
}

#[derive(Default)]
pub struct Commands {
    all: Vec<Command>,
    /// The latest command of each name and key.
    open: HashMap<(&'static str, Option<KeyNumber>), usize>,
}

impl Commands {
    /// Starts a command that nothing will join. Its further words go in the list.
    pub fn add(&mut self, name: &'static str, key: KeyNumber) -> (Place, &mut List) {
        let command = start(&mut self.all, name, Some(key));
        (Place { command, item: 0 }, &mut self.all[command].words)
    }

    /// Adds an item, such as a field, to a command on one key. The item's words go in the list.
    pub fn join(&mut self, name: &'static str, key: KeyNumber) -> (Place, &mut List) {
        self.next_item(name, Some(key))
    }

    /// Adds a key to a command that takes many.
    pub fn join_key(&mut self, name: &'static str, key: KeyNumber) -> (Place, &mut List) {
        let (place, words) = self.next_item(name, None);
        (place, words.number(key))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.all.iter().map(|command| command.name)
    }

    /// As prelude.lua describes it.
    pub fn to_list(&self) -> List {
        let mut list = List::default();
        for Command { words, .. } in &self.all {
            list.number(words.length()).append(words);
        }
        list
    }

    fn next_item(&mut self, name: &'static str, key: Option<KeyNumber>) -> (Place, &mut List) {
        let all = &mut self.all;
        let latest = self.open.entry((name, key)).or_insert_with(|| start(all, name, key));
        if all[*latest].words.length() >= MAX_WORDS {
            *latest = start(all, name, key);
        }
        let command = &mut all[*latest];
        command.items += 1;
        (Place { command: *latest, item: command.items - 1 }, &mut command.words)
    }
}

fn start(all: &mut Vec<Command>, name: &'static str, key: Option<KeyNumber>) -> usize {
    let mut words = List::default();
    words.text(name);
    if let Some(key) = key {
        words.number(key);
    }
    all.push(Command { name, words, items: 0 });
    all.len() - 1
}
