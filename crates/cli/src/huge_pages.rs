//! Tables are read at random, so with small pages most reads miss the TLB. Linux often gives huge
//! pages only on request, which NumPy makes too.

/// Asks for huge pages in a block that was just allocated, if it is large. It may be null.
#[inline]
#[cfg(target_os = "linux")]
pub fn advise(block: *mut u8, size: usize) {
    const LARGE: usize = 4 << 20;
    const PAGE: usize = 4096;
    if size >= LARGE && !block.is_null() {
        // From the start of its first page: advice on part of a mapping would split it, and then
        // the block could grow only by being copied.
        let before = block.addr() % PAGE;
        let first = block.wrapping_sub(before).cast();
        // SAFETY: this advice changes no byte and no right of access, and a refusal is harmless.
        unsafe { libc::madvise(first, before + size, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn advise(_: *mut u8, _: usize) {}
