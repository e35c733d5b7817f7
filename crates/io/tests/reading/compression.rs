use std::io::{Cursor, Write};

use wasserbed_io::ReadOptions;
use zip::write::SimpleFileOptions;

use crate::support::*;

fn bzip2(text: &str) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &str) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

const STREAMS: [fn(&str) -> Vec<u8>; 3] = [|text| gzip(text), bzip2, zstd];

#[test]
fn every_member_of_a_stream_is_read() {
    for compress in STREAMS {
        assert_eq!(
            spelled(graph([compress("a b\nb "), compress("c\n")].concat())),
            "a>b b>c"
        );
    }
    let skippable = b"\x50\x2A\x4D\x18\x02\0\0\0xy".to_vec();
    assert_eq!(spelled(graph([skippable, zstd("a b\n")].concat())), "a>b");
}

#[test]
fn no_cut_or_changed_byte_gives_another_graph() {
    let text = "alpha beta 1\nbeta gamma 2\ngamma delta 3\n";
    let clean = spelled(graph(text));
    let files = STREAMS.map(|compress| compress(text));
    for bytes in files
        .into_iter()
        .chain([zip(&[("g.txt", text.as_bytes())])])
    {
        // Without its first bytes, a file no longer claims to be compressed.
        for index in 8..bytes.len() {
            assert!(
                graph(&bytes[..index]).is_err(),
                "cut at {index} of {bytes:?}"
            );
            let mut changed = bytes.clone();
            changed[index] ^= 0x10;
            let outcome = graph(changed);
            assert!(
                outcome.is_err() || spelled(outcome) == clean,
                "byte {index} of {bytes:?}"
            );
        }
    }
}

#[test]
fn an_archive_gives_its_one_data_file() {
    let archive = zip(&[
        ("readme.html", b"<p>"),
        ("net/g.adjlist", b"a b c\n"),
        ("__MACOSX/._g", b"\0"),
    ]);
    assert_eq!(spelled(graph(archive)), "a>b a>c");
    assert_eq!(spelled(graph(zip(&[("g.gz", &gzip("a b\n"))]))), "a>b");
    assert_eq!(spelled(graph(gzip(zip(&[("g", b"a b\n")])))), "a>b");
    assert_refused(
        graph(zip(&[("a.csv", b"a,b"), ("b.csv", b"b,c")])),
        &["2 files", "a.csv"],
    );
    assert_refused(
        graph(zip(&[("[Content_Types].xml", b"")])),
        &["workbook", "CSV"],
    );
}

#[test]
fn contents_outrank_the_name() {
    let options = ReadOptions::default();
    assert_eq!(
        spelled(read_named(read_graph, "g.txt.gz", "a b\n", &options)),
        "a>b"
    );
    assert_eq!(
        spelled(read_named(read_graph, "g.net", "a b\n", &options)),
        "a>b"
    );
    assert_eq!(
        spelled(read_named(
            read_graph,
            "g.adjlist.gz",
            gzip("a b 1\n"),
            &options
        )),
        "a>b a>1"
    );
    assert_refused(graph(b"\xFD7zXZ\0\0\x04"), &["xz"]);
}

#[test]
fn text_that_resembles_a_magic_number_is_text() {
    assert_graphs(&[
        ("BZhang,Li\n", "BZhang>Li"),
        ("PAR1,F2\n", "PAR1>F2"),
        ("a,b%PDF\n", "a>b%PDF"),
        (&format!("#{}\nmustard x\n", " ".repeat(254)), "mustard>x"),
    ]);
    let tar = [&[b'a'; 257][..], b"ustar  \0"].concat();
    assert_refused(graph(tar), &["a tar archive", "unpack"]);
}

#[test]
fn an_archive_may_be_stored_or_in_bzip2_but_not_locked() {
    let archive = |method| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(method);
        archive.start_file("g", options).unwrap();
        archive.write_all(b"a b\n").unwrap();
        archive.finish().unwrap().into_inner()
    };
    assert_eq!(
        spelled(graph(archive(zip::CompressionMethod::Bzip2))),
        "a>b"
    );
    let mut stored = archive(zip::CompressionMethod::Stored);
    assert_eq!(spelled(graph(&stored)), "a>b");
    // The lowest bit of the flags in the index says that the member is encrypted.
    let index = stored.windows(4).position(|bytes| bytes == b"PK\x01\x02");
    stored[index.unwrap() + 8] |= 1;
    assert_refused(graph(stored), &["password"]);
}

#[test]
fn a_zstd_frame_may_have_a_long_window() {
    // A window of 1 GiB, then one last block that is stored as it is.
    assert_eq!(
        spelled(graph(b"\x28\xB5\x2F\xFD\0\xA0\x21\0\0a b\n")),
        "a>b"
    );
}

#[test]
fn padding_after_a_member_is_passed_over() {
    for compress in &STREAMS[..2] {
        let [first, second] = ["a b\n", "b c\n"].map(compress);
        let padded = [&first[..], &[0; 3], &second, &[0; 100_000]].concat();
        assert_eq!(spelled(graph(padded)), "a>b b>c");
        assert_eq!(spelled(graph([&first[..], b"\r\n"].concat())), "a>b");
        assert_refused(graph([&first[..], b"\0\0b c\n"].concat()), &["damaged"]);
    }
}
