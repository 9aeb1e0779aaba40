use std::{fmt, str::FromStr};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Invalid, quoted};

/// Who a history belongs to: text, compared exactly.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "CompactString")]
pub struct UserId(CompactString);

impl UserId {
    const MAX_BYTES: usize = 128;

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The id as a number, if it is one written plainly: no sign and no leading zero.
    pub fn as_number(&self) -> Option<u64> {
        let plain = matches!(self.0.as_bytes(), [b'1'..=b'9', ..] | [b'0']);
        self.0.parse().ok().filter(|_| plain)
    }

    fn check(text: &str) -> Result<(), Invalid> {
        if text.is_empty() || text.len() > Self::MAX_BYTES {
            let (most, length) = (Self::MAX_BYTES, text.len());
            return Err(Invalid(format!("a user id is 1 to {most} bytes long, not {length}")));
        }
        if text.contains(char::is_control) {
            return Err(Invalid(format!("the user id {} has a control character", quoted(text))));
        }
        Ok(())
    }
}

impl TryFrom<CompactString> for UserId {
    type Error = Invalid;

    fn try_from(text: CompactString) -> Result<Self, Invalid> {
        Self::check(&text)?;
        Ok(Self(text))
    }
}

impl FromStr for UserId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::check(text)?;
        Ok(Self(text.into()))
    }
}

impl From<u64> for UserId {
    fn from(number: u64) -> Self {
        Self(itoa::Buffer::new().format(number).into())
    }
}

impl fmt::Display for UserId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}
