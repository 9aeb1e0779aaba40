/// What a request takes of the server, in units of one value of a reply. It is counted and not
/// timed, so that a busy machine refuses nobody. The weights are rough.
#[derive(Clone, Copy, Default)]
pub struct Work(usize);

impl Work {
    const BODY_BYTES_PER_VALUE: usize = 4;
    /// A token or a selection of a document that is not in the cache.
    pub(super) const DOCUMENT_PART: usize = 5;
    pub(super) const VALUE: usize = 1;
    /// A value of a request that introspects, which is not done on the fast path.
    pub(super) const INTROSPECTED_VALUE: usize = 4;
    pub(super) const MONTH: usize = 10;
    pub(super) const MUTATION: usize = 1_000;

    /// That of reading a request's parameters.
    pub fn of_bytes(bytes: usize) -> Self {
        Self(bytes / Self::BODY_BYTES_PER_VALUE)
    }

    pub fn values(self) -> usize {
        self.0
    }

    pub(super) fn add(&mut self, count: usize, weight: usize) {
        self.0 = self.0.saturating_add(count.saturating_mul(weight));
    }
}
