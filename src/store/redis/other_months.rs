//! Finds month bitmaps that a key template would miss. Their users would be paid again for days
//! that they have signed.

use std::ops::RangeInclusive;

use deadpool_redis::redis::cmd;

use super::{
    keys::{Found, Keys, OWN_PREFIX, slot_of},
    link::{Link, Request},
    miss::REFUSED,
};
use crate::{
    domain::quoted,
    store::{Layout, Record, Result},
};

const KEYS_PER_PAGE: usize = 1_000;
/// SCAN's order is as good as random, so the first pages are a fair sample of a larger Redis.
const MOST_PAGES: usize = 1_000;
/// Once the template is known to fit, only its padding is still in question.
const PAGES_FOR_PADDING: usize = 10;
const MOST_VALUES_READ: usize = 1_000;
const MONTH_BYTES: RangeInclusive<usize> = 1..=8;

/// One key of each kind that the scan met.
#[derive(Default)]
struct Sample {
    has_own_month: bool,
    /// It would fit, with `<M>` for `<MM>` or the reverse.
    padded_otherwise: Option<String>,
    /// It fits the template that is being replaced.
    left_behind: Option<String>,
    /// These only have a year and a month in their names.
    dated: Vec<String>,
}

/// Why `record` must not be set up, if so. `slots` has one of each primary.
pub async fn fault(
    link: &Link,
    slots: &[u16],
    recorded: Option<&Record>,
    record: &Record,
) -> Result<Option<String>> {
    let sample = Sample::take(link, slots, recorded, record).await?;
    let missed = if sample.has_own_month {
        sample.padded_otherwise
    } else if recorded.is_some() {
        sample.left_behind
    } else {
        first_bitmap(link, sample.dated).await?
    };
    let Some(key) = missed else { return Ok(None) };
    let (reader, remedy) = match (record.layout, recorded) {
        (Layout::Packed, _) => {
            ("--layout packed".to_owned(), "dump them, and restore the dump into another Redis")
        }
        (_, None) => (format!("--key-template {}", record.key_template), "give their template"),
        (_, Some(_)) => (
            format!("--key-template {}", record.key_template),
            "--reconfigure moves no data, so rename the keys first, or dump and restore",
        ),
    };
    Ok(Some(format!(
        "Redis has month bitmaps such as {} that {reader} would not read, so their users could be paid twice for a day; {remedy}, or pass --ignore-other-months if they are not this store's check-ins",
        quoted(&key)
    )))
}

impl Sample {
    async fn take(
        link: &Link,
        slots: &[u16],
        recorded: Option<&Record>,
        record: &Record,
    ) -> Result<Self> {
        let twin = record.key_template.with_other_padding().map(|key_template| {
            let mut twin = record.clone();
            twin.key_template = key_template;
            twin
        });
        let own_keys = Keys::new(record);
        let twin_keys = twin.as_ref().map(Keys::new);
        let old_keys = recorded.map(Keys::new);
        let mut is_own = month_test(Some(&own_keys));
        let mut is_twin = month_test(twin_keys.as_ref());
        let mut is_old = month_test(old_keys.as_ref());
        let mut sample = Self::default();
        for &slot in slots {
            let mut cursor = 0_u64;
            for page in 1..=MOST_PAGES {
                let mut scan = cmd("SCAN");
                scan.arg(cursor).arg("COUNT").arg(KEYS_PER_PAGE).arg("TYPE").arg("string");
                let keys: Vec<Vec<u8>>;
                (cursor, keys) = link.ask(Request::new(slot, scan)).await?;
                for key in keys.into_iter().filter_map(|key| String::from_utf8(key).ok()) {
                    if is_own(&key) {
                        sample.has_own_month = true;
                    } else if is_old(&key) {
                        sample.left_behind = Some(key);
                    } else {
                        if is_twin(&key) {
                            sample.padded_otherwise = Some(key.clone());
                        }
                        if sample.dated.len() < MOST_VALUES_READ && names_a_month(&key) {
                            sample.dated.push(key);
                        }
                    }
                }
                if cursor == 0 || (sample.has_own_month && page >= PAGES_FOR_PADDING) {
                    break;
                }
            }
        }
        Ok(sample)
    }
}

fn month_test(keys: Option<&Keys>) -> impl FnMut(&str) -> bool {
    let mut reader = keys.map(Keys::reader);
    move |key| {
        matches!(reader.as_mut().and_then(|read| read(key.as_bytes())), Some(Found::Month(..)))
    }
}

async fn first_bitmap(link: &Link, keys: Vec<String>) -> Result<Option<String>> {
    for key in keys {
        let tag = key.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
        let tag = tag.map(|(tag, _)| tag).filter(|tag| !tag.is_empty());
        let start = cmd("GETRANGE").arg(&key).arg(0).arg(MONTH_BYTES.end()).take();
        match link.ask::<Vec<u8>>(Request::new(slot_of(tag.unwrap_or(&key)), start)).await {
            Ok(value) if could_be_a_month(&value) => return Ok(Some(key)),
            // An ACL may list a key and forbid reading it.
            Err(error) if error.reason != REFUSED => return Err(error),
            _ => {}
        }
    }
    Ok(None)
}

/// A counter or a word is not one.
fn could_be_a_month(value: &[u8]) -> bool {
    let is_number = str::from_utf8(value).is_ok_and(|text| text.parse::<f64>().is_ok());
    let is_text = value.len() > 1 && value.iter().all(u8::is_ascii_graphic);
    MONTH_BYTES.contains(&value.len()) && !is_number && !is_text
}

/// Whether it has a year and then a month, together or apart, and is not just a day's key.
fn names_a_month(key: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20");
    let is_month = |digits: &str| digits.len() <= 2 && matches!(digits.parse(), Ok(1..=12_u8));
    let is_both = |digits: &str| {
        digits.split_at_checked(4).is_some_and(|(year, month)| is_year(year) && is_month(month))
    };
    // An id may run into the month, on either side. Eight digits that start so are rather a day.
    let holds_both = |digits: &&str| {
        is_both(&digits[digits.len().saturating_sub(6)..])
            || (digits.len() > 6 && digits.len() != 8 && is_both(&digits[..6]))
    };
    let numbers: Vec<&str> =
        key.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    !key.starts_with(OWN_PREFIX)
        && (numbers.iter().any(holds_both)
            || numbers.windows(2).any(|pair| is_year(pair[0]) && is_month(pair[1])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn months_are_known_by_their_names() {
        for key in ["s:7:202503", "s:7:20253", "s:2025-03:a", "s:a:2025:3", "s7202503", "2025037"] {
            assert!(names_a_month(key), "{key}");
        }
        for key in ["s:7:2025", "s:20250310", "s:7:202513", "s:7", "daybit:{1}:months:2025-03:0"] {
            assert!(!names_a_month(key), "{key}");
        }
    }
}
