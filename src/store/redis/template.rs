//! The pattern of a month's key in the keyed layout.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::keys::{OWN_PREFIX, OWN_SUFFIXES, TAG_DIGITS};
use crate::domain::{Invalid, Month, UserId, quoted};

const STANDARD: &str = "user:sign:<user>:<yyyy><MM>";
const STANDARD_ON_CLUSTER: &str = "user:sign:{<partition>}:<user>:<yyyy><MM>";

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(String),
    Year,
    PaddedMonth,
    PlainMonth,
    Partition,
}

/// A byte of a key's fixed part: a known one, or a digit of one of the numbers.
#[derive(Clone, Copy, PartialEq)]
enum Slot<'a> {
    Byte(u8),
    Digit(&'a Piece),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct KeyTemplate {
    text: String,
    before_user: Vec<Piece>,
    after_user: Vec<Piece>,
}

impl KeyTemplate {
    pub fn standard(on_cluster: bool) -> Self {
        let text = if on_cluster { STANDARD_ON_CLUSTER } else { STANDARD };
        text.parse().expect("the standard templates are valid")
    }

    /// The same template with `<M>` for `<MM>` or the reverse. The two agree from October to December.
    pub(super) fn with_other_padding(&self) -> Option<Self> {
        let (own, other) =
            if self.text.contains("<MM>") { ("<MM>", "<M>") } else { ("<M>", "<MM>") };
        self.text.replace(own, other).parse().ok()
    }

    /// Whether Cluster would put the key in its partition's slot, whatever braces an id has.
    pub(super) fn has_partition_tag(&self) -> bool {
        let before_user = self.text.split("<user>").next().unwrap_or_default();
        before_user.split_once('{').is_some_and(|(_, tag)| tag.starts_with("<partition>}"))
    }

    pub(super) fn write(&self, key: &mut Vec<u8>, user: &UserId, month: Month, tag: &str) {
        let write = |key: &mut Vec<u8>, pieces: &[Piece]| {
            for piece in pieces {
                let (year, number) = (month.year() as u32, month.number());
                let digit = |value: u32| b'0' + (value % 10) as u8;
                match piece {
                    Piece::Text(text) => key.extend_from_slice(text.as_bytes()),
                    Piece::Year => {
                        key.extend([year / 1000, year / 100, year / 10, year].map(digit))
                    }
                    Piece::PlainMonth if number < 10 => key.push(digit(number)),
                    Piece::PaddedMonth | Piece::PlainMonth => {
                        key.extend([number / 10, number].map(digit))
                    }
                    Piece::Partition => key.extend_from_slice(tag.as_bytes()),
                }
            }
        };
        write(key, &self.before_user);
        key.extend_from_slice(user.as_str().as_bytes());
        write(key, &self.after_user);
    }

    /// A reader of keys. Its answer is a guess, to be checked by writing the key again.
    pub(super) fn reader(&self) -> impl Fn(&[u8]) -> Option<(UserId, Month)> {
        let shapes = [1, 2].map(|month_digits| self.shape(month_digits));
        move |key| {
            shapes.iter().find_map(|(head, tail)| {
                let (start, rest) = key.split_at_checked(head.len())?;
                let (user, end) = rest.split_at_checked(rest.len().checked_sub(tail.len())?)?;
                let (mut year, mut number) = (0, 0);
                for (slot, &byte) in head.iter().zip(start).chain(tail.iter().zip(end)) {
                    match slot {
                        _ if !slot.could_be(Slot::Byte(byte)) => return None,
                        Slot::Digit(Piece::Year) => year = year * 10 + u32::from(byte - b'0'),
                        Slot::Digit(Piece::PaddedMonth | Piece::PlainMonth) => {
                            number = number * 10 + u32::from(byte - b'0')
                        }
                        _ => {}
                    }
                }
                Some((str::from_utf8(user).ok()?.parse().ok()?, Month::from_parts(year, number)?))
            })
        }
    }

    /// The bytes before and after the user, for months of one or of two digits.
    fn shape(&self, month_digits: usize) -> (Vec<Slot<'_>>, Vec<Slot<'_>>) {
        fn of_piece(piece: &Piece, month_digits: usize) -> Vec<Slot<'_>> {
            match piece {
                Piece::Text(text) => text.bytes().map(Slot::Byte).collect(),
                Piece::Year => vec![Slot::Digit(piece); 4],
                Piece::PaddedMonth => vec![Slot::Digit(piece); 2],
                Piece::PlainMonth => vec![Slot::Digit(piece); month_digits],
                Piece::Partition => vec![Slot::Digit(piece); TAG_DIGITS],
            }
        }
        let [head, tail] = [&self.before_user, &self.after_user]
            .map(|pieces| pieces.iter().flat_map(|piece| of_piece(piece, month_digits)).collect());
        (head, tail)
    }

    fn fault(&self) -> Option<&'static str> {
        let count = |wanted: &[Piece]| {
            self.before_user
                .iter()
                .chain(&self.after_user)
                .filter(|piece| wanted.contains(piece))
                .count()
        };
        let literal = |text: &str| text.bytes().map(Slot::Byte).collect::<Vec<_>>();
        let (short, long) = (self.shape(1), self.shape(2));
        let (own_prefix, head) = (literal(OWN_PREFIX), &short.0);
        let ends_as_own_key = |suffix: &&str| ends_could_match(&short.1, &literal(suffix));
        if count(&[Piece::Year]) != 1 {
            Some("it needs <yyyy> once, or years would share a key")
        } else if count(&[Piece::PaddedMonth, Piece::PlainMonth]) != 1 {
            Some("it needs <MM> or <M> once, or months would share a key")
        } else if short != long
            && starts_could_match(&short.0, &long.0)
            && ends_could_match(&short.1, &long.1)
        {
            Some(
                "<M> has one digit or two, so two users could share a key; set it apart from <user> with a separator, or use <MM>",
            )
        } else if starts_could_match(head, &own_prefix) && OWN_SUFFIXES.iter().any(ends_as_own_key)
        {
            Some("its keys could be mistaken for daybit's own; start it with other text")
        } else {
            None
        }
    }
}

impl Slot<'_> {
    fn could_be(self, other: Self) -> bool {
        match (self, other) {
            (Self::Byte(one), Self::Byte(other)) => one == other,
            (Self::Byte(byte), Self::Digit(_)) | (Self::Digit(_), Self::Byte(byte)) => {
                byte.is_ascii_digit()
            }
            (Self::Digit(_), Self::Digit(_)) => true,
        }
    }
}

/// Where one runs out, an id could supply the rest of the other.
fn starts_could_match(one: &[Slot<'_>], other: &[Slot<'_>]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.could_be(*other))
}

fn ends_could_match(one: &[Slot<'_>], other: &[Slot<'_>]) -> bool {
    one.iter().rev().zip(other.iter().rev()).all(|(one, other)| one.could_be(*other))
}

fn pieces(text: &str) -> Result<Vec<Piece>, String> {
    let mut parts = text.split('<');
    let mut pieces = vec![Piece::Text(parts.next().unwrap_or_default().to_owned())];
    for part in parts {
        let (name, text) = part.split_once('>').ok_or("a < is not closed")?;
        pieces.push(match name {
            "yyyy" => Piece::Year,
            "MM" => Piece::PaddedMonth,
            "M" => Piece::PlainMonth,
            "partition" => Piece::Partition,
            "user" => return Err("it has <user> twice".into()),
            _ => {
                return Err(format!(
                    "<{name}> is not one of <user>, <yyyy>, <MM>, <M> and <partition>"
                ));
            }
        });
        pieces.push(Piece::Text(text.to_owned()));
    }
    pieces.retain(|piece| *piece != Piece::Text(String::new()));
    Ok(pieces)
}

impl FromStr for KeyTemplate {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parse = || {
            let (before, after) =
                text.split_once("<user>").ok_or("it needs <user>, or users would share a key")?;
            let template = Self {
                text: text.to_owned(),
                before_user: pieces(before)?,
                after_user: pieces(after)?,
            };
            template.fault().map_or(Ok(template), |fault| Err(fault.to_owned()))
        };
        parse().map_err(|cause: String| {
            Invalid(format!("the key template {} is refused: {cause}", quoted(text)))
        })
    }
}

impl TryFrom<String> for KeyTemplate {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<KeyTemplate> for String {
    fn from(template: KeyTemplate) -> Self {
        template.text
    }
}

impl fmt::Display for KeyTemplate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
