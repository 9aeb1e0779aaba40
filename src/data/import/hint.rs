//! Flags in messages, written so that they can be pasted into a shell.

const MAX_TYPED_BYTES: usize = 64;

/// Whether a file's text is short, and safe to print as it is.
pub fn is_typable(text: &str) -> bool {
    text.len() <= MAX_TYPED_BYTES && !text.contains(char::is_control)
}

/// The text as one word of a POSIX shell, quoted only if it has to be.
pub fn shell_word(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-=.:/+".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
