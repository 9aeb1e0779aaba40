//! A list for a script, in MessagePack.

use rmp::encode::{self, ByteBuf};

#[derive(Clone, Default)]
pub struct List {
    length: u32,
    items: ByteBuf,
}

impl List {
    pub fn length(&self) -> u32 {
        self.length
    }

    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        // Redis reads only MessagePack's strings, and takes any bytes in them.
        let Ok(_) = encode::write_str_len(&mut self.items, text.as_ref().len() as u32);
        self.items.as_mut_vec().extend_from_slice(text.as_ref());
        self.counted()
    }

    /// A number as text, which loses nothing in Lua and is what a command wants.
    pub fn digits(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    pub fn number(&mut self, number: impl Into<u32>) -> &mut Self {
        let Ok(_) = encode::write_uint(&mut self.items, number.into().into());
        self.counted()
    }

    /// Lua's `false`, which is what a command gives for a value that is not there.
    pub fn nothing(&mut self) -> &mut Self {
        let Ok(()) = encode::write_bool(&mut self.items, false);
        self.counted()
    }

    pub fn append(&mut self, other: &Self) {
        self.items.as_mut_vec().extend_from_slice(other.items.as_slice());
        self.length += other.length;
    }

    /// Several lists, one after another.
    pub fn encode_all(lists: &[Self]) -> Vec<u8> {
        let size = lists.iter().map(|list| list.items.as_slice().len() + size_of::<u64>()).sum();
        let mut bytes = ByteBuf::with_capacity(size);
        for list in lists {
            let Ok(_) = encode::write_array_len(&mut bytes, list.length);
            bytes.as_mut_vec().extend_from_slice(list.items.as_slice());
        }
        bytes.into_vec()
    }

    fn counted(&mut self) -> &mut Self {
        self.length += 1;
        self
    }
}
