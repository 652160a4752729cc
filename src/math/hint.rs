//! Two hints that keep the usual ray in registers, whatever the unusual one needs.

/// Marks a branch as seldom taken.
#[cold]
#[inline(always)]
pub(crate) const fn rarely() {}

/// Does `work` in a call of its own, so that its stack is free again for what follows.
#[inline(never)]
pub(crate) fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}
