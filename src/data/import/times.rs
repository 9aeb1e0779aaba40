//! The time of day and the offset that may follow a date.

use std::sync::LazyLock;

use chrono::format::Parsed;
use compact_str::format_compact;

use super::dates::DateFormat;

static TIMES: LazyLock<Vec<DateFormat>> = LazyLock::new(|| {
    DateFormat::all(&[
        "%H:%M:%S%.f",
        "%H:%M",
        "%I:%M:%S%.f %p",
        "%I:%M %p",
        "%H时%M分%S秒",
        "%H时%M分",
        "%H%M%S%.f",
    ])
});
/// Chinese, Japanese and Korean say which half of the day it is before the time.
const HALVES: [(&str, bool); 6] = [
    ("上午", false),
    ("下午", true),
    ("午前", false),
    ("午後", true),
    ("오전", false),
    ("오후", true),
];
static TIMES_IN_A_HALF: LazyLock<Vec<DateFormat>> =
    LazyLock::new(|| DateFormat::all(&[" %I:%M:%S%.f", " %I:%M", " %I时%M分%S秒", " %I时%M分"]));
static OFFSET: LazyLock<Vec<DateFormat>> = LazyLock::new(|| DateFormat::all(&[" %#z"]));

/// Adds all of `text`, which may be empty, to what is known of the date.
pub fn read(mut date: Parsed, text: &str) -> Option<Parsed> {
    let mut text = text.trim_start_matches(['T', 't', ' ', ',', '\u{a0}']);
    if text.is_empty() {
        return Some(date);
    }
    let mut formats = &TIMES;
    if let Some((half, is_afternoon)) = HALVES.iter().find(|(half, _)| text.starts_with(half)) {
        date.set_ampm(*is_afternoon).ok()?;
        text = &text[half.len()..];
        formats = &TIMES_IN_A_HALF;
    }
    formats.iter().find_map(|format| {
        let (time, rest) = format.read(&date, text)?;
        with_offset(time, rest.trim_start())
    })
}

fn with_offset(time: Parsed, text: &str) -> Option<Parsed> {
    if text.is_empty() {
        return Some(time);
    }
    let offset = text.trim_start_matches("UTC").trim_start_matches("GMT");
    let read = |offset: &str| match OFFSET[0].read(&time, offset)? {
        (instant, "") => Some(instant),
        _ => None,
    };
    match offset.as_bytes() {
        [] => read("Z"),
        // The library wants two digits of hours, which GMT+8 and GMT+5:30 lack.
        [b'+' | b'-', _] | [b'+' | b'-', _, b':', ..] => {
            read(&format_compact!("{}0{}", &offset[..1], &offset[1..]))
        }
        _ => read(offset),
    }
}
