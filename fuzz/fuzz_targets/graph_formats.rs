//! Matrix Market, GraphML, GML, Pajek, and matrices in `.npy`.
#![no_main]

use wasserbed_fuzz::{check_relations, read_both_ways};
use wasserbed_io::{Format, read_graph};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let formats = [
        Format::MatrixMarket,
        Format::GraphMl,
        Format::Gml,
        Format::Pajek,
        Format::Npy,
    ];
    read_both_ways(bytes, &formats, |path, options| {
        check_relations(read_graph(path, options))
    });
});
