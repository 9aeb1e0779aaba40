//! Gives every line one ending, so that the CSV reader's line numbers are an editor's.

use std::io::{self, Read};

/// Turns CRLF and a lone CR into LF.
pub struct UnixLines<R> {
    source: R,
    follows_cr: bool,
}

impl<R> UnixLines<R> {
    pub fn new(source: R) -> Self {
        Self { source, follows_cr: false }
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.source.read(buffer)?;
            if length == 0 || !(self.follows_cr || buffer[..length].contains(&b'\r')) {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.follows_cr && byte == b'\n'));
                self.follows_cr = byte == b'\r';
            }
            // Nothing would mean the end of the file.
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
