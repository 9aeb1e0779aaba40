//! What must hold for a batch to be stored, and whose commit is at fault where it does not.

use crate::store::{
    Result,
    redis::{
        call::KeyNumber,
        commands::{Commands, Place},
        home::Home,
        list::List,
        packed::to_slot,
        shard::wrong_shape,
    },
};

struct Expectation<'a> {
    place: Place,
    is_slot: bool,
    value: Option<&'a [u8]>,
    commit: usize,
}

#[derive(Default)]
pub struct Guards<'a> {
    lookups: Commands,
    expectations: Vec<Expectation<'a>>,
    vacancies: Commands,
    commits_of_vacancies: Vec<usize>,
}

impl<'a> Guards<'a> {
    pub fn expect(
        &mut self,
        commit: usize,
        key: KeyNumber,
        home: Home<'_>,
        value: Option<&'a [u8]>,
    ) {
        if let Some(place) = home.look_up(&mut self.lookups, key) {
            let is_slot = matches!(home, Home::Slot { .. });
            self.expectations.push(Expectation { place, is_slot, value, commit });
        }
    }

    /// MGET takes a key of another type for one that is not there, and SET would replace it.
    pub fn expect_no_other_type(&mut self, commit: usize, key: KeyNumber) {
        self.vacancies.join_key("EXISTS", key);
        self.commits_of_vacancies.push(commit);
    }

    /// commit.lua's `lookups`, `expected` and `vacancies`.
    pub fn finish(&mut self) -> [List; 3] {
        self.expectations.sort_by_key(|expectation| expectation.place.command);
        let mut expected = List::default();
        for expectation in &self.expectations {
            match expectation.value {
                value if expectation.is_slot => expected.number(value.map_or(0, to_slot)),
                Some(value) => expected.text(value),
                None => expected.nothing(),
            };
        }
        [self.lookups.to_list(), expected, self.vacancies.to_list()]
    }

    /// Lua counts from 1.
    pub fn commit_of_guard(&self, number: usize) -> Result<usize> {
        Ok(self.expectations.get(number.wrapping_sub(1)).ok_or_else(wrong_shape)?.commit)
    }

    pub fn commit_of_vacancy(&self, number: usize) -> Result<usize> {
        self.commits_of_vacancies.get(number.wrapping_sub(1)).copied().ok_or_else(wrong_shape)
    }
}
