//! A small file cannot ask for much memory or time.

use wasserbed_io::read_vectors;

use crate::support::*;

#[test]
fn declared_sizes_are_not_trusted() {
    let banner = "%%MatrixMarket matrix coordinate pattern general";
    assert_refused(
        graph(format!("{banner}\n4000000000 4000000000 1\n1 2\n")),
        &["line 2", "limit"],
    );
    assert_refused(
        graph(format!("{banner}\n4000000000 4000000000 4000000000\n1 2\n")),
        &["holds 1"],
    );
    assert_refused(
        graph(format!(
            "%%MatrixMarket matrix array real symmetric\n{0} {0}\n1\n",
            u64::MAX
        )),
        &["holds 1"],
    );
    assert_refused(
        graph("*Vertices 4000000000\n*Edges\n1 2\n"),
        &["line 1", "limit"],
    );
    assert_refused(read(read_vectors, "9999999999999 2\na 1 2\n"), &["holds 1"]);
    assert_refused(read(read_vectors, "1 9999999999\na 1 2\n"), &["1048576"]);
    assert_refused(
        read(
            read_vectors,
            npy("<f4", false, "(999999999, 999999)", [0; 8]),
        ),
        &["cut short"],
    );
    assert_refused(
        read(
            read_vectors,
            npy("<f4", false, "(99999999999, 99999999999)", []),
        ),
        &["1048576"],
    );
}

#[test]
fn nesting_is_limited() {
    assert_refused(
        graph(format!("graph [ {}", "a [ ".repeat(100_000))),
        &["nesting", "64"],
    );
    assert_refused(
        graph(format!("<graphml>{}", "<a>".repeat(100_000))),
        &["nesting", "64"],
    );
    assert_refused(graph(gzip(gzip(gzip(gzip("a b\n"))))), &["3 times"]);
    let entities = "<!DOCTYPE g [<!ENTITY a \"aaaa\">]><graphml><node id=\"&a;\"/></graphml>";
    assert_refused(graph(entities), &["entity"]);
}

#[test]
fn lines_and_expansion_are_limited() {
    let members = |block: String, count: usize| [gzip("a b\n"), gzip(block).repeat(count)].concat();
    assert_refused(
        graph(members("x".repeat(1 << 20), 17)),
        &["line 2", "16 MiB"],
    );
    assert_refused(
        graph(members(format!("#{}\n", "x".repeat(1 << 20)), 70)),
        &["500 times"],
    );
}
