//! The panic hook belongs to the program. It is one for the process, so this test has its own.

use std::sync::atomic::{AtomicUsize, Ordering};

use wasserbed_io::{Entries, ReadOptions, read_relations};

static PANICS: AtomicUsize = AtomicUsize::new(0);

#[test]
fn a_librarys_panic_is_an_error_and_reaches_the_programs_hook() {
    let whole = include_bytes!("inputs/tables/codecs.parquet");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::panic::set_hook(Box::new(|_| _ = PANICS.fetch_add(1, Ordering::Relaxed)));
    let caught = (0..whole.len()).filter(|&at| {
        let mut bytes = whole.to_vec();
        bytes[at] ^= 0x08;
        std::fs::write(&file, bytes).unwrap();
        let outcome = read_relations(file.path(), &ReadOptions::default(), Entries::Adjacency);
        outcome.is_err_and(|error| error.to_string().contains("do not fit together"))
    });
    let caught = caught.count();
    drop(std::panic::take_hook());
    assert!(caught > 0, "no damage made the library panic");
    assert_eq!(PANICS.load(Ordering::Relaxed), caught);
}
