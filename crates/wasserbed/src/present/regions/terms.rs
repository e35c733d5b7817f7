//! What the sources of a name's terms have in common.

pub(super) const TERMS_A_NAME: usize = 3;

/// Whether one of two terms only adds an ending to the other, as "cats" does to "cat".
pub(super) fn are_variants(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    long.strip_prefix(short)
        .is_some_and(|ending| ending.len() <= short.len())
}
