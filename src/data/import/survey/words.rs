//! Lists of words, as cells and column names have them.

use std::sync::OnceLock;

use foldhash::HashSet;

/// Lower-case words with spaces between them.
pub struct Words {
    text: &'static str,
    index: OnceLock<Index>,
}

struct Index {
    all: HashSet<&'static str>,
    unspaced: Vec<&'static str>,
}

impl Words {
    pub const fn new(text: &'static str) -> Self {
        Self { text, index: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.index().all.contains(word)
    }

    /// Whether one of the words is in this one. Only unspaced scripts are searched for a part.
    pub fn is_in(&self, word: &str) -> bool {
        self.has(word) || self.parts_for(word).iter().any(|part| word.contains(part))
    }

    pub fn ends(&self, word: &str) -> bool {
        self.has(word) || self.parts_for(word).iter().any(|part| word.ends_with(part))
    }

    fn parts_for(&self, word: &str) -> &[&'static str] {
        if word.is_ascii() { &[] } else { &self.index().unspaced }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index {
            all: self.text.split_whitespace().collect(),
            unspaced: self.text.split_whitespace().filter(|word| is_unspaced(word)).collect(),
        })
    }
}

/// Chinese, Japanese and Korean join their words. One character alone is part of too many.
fn is_unspaced(word: &str) -> bool {
    word.chars().count() > 1 && word.chars().all(|character| character >= '\u{3040}')
}

/// The words of `Not done` or `missed_auto`.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_break = |character: char| {
        character.is_whitespace()
            || (character.is_ascii_punctuation() && character != '\'')
            || "（），。：！？".contains(character)
    };
    text.split(is_break).filter(|word| !word.is_empty())
}

/// Lower case, with a space where `isDeleted` or `userID` starts a new word.
pub fn lower_spaced(text: &str, lowered: &mut String) {
    lowered.clear();
    let mut follows_lower_case = false;
    // A variation selector only asks for a sign to be drawn as an emoji.
    for character in text.chars().filter(|&character| character != '\u{fe0f}') {
        if follows_lower_case && character.is_uppercase() {
            lowered.push(' ');
        }
        follows_lower_case = character.is_lowercase();
        lowered.extend(character.to_lowercase());
    }
}
