//! Bytes to text.

use encoding_rs::*;
use wasserbed_io::{LabelList, ReadOptions, quote, read_labels, read_vectors, read_word_pairs};

use crate::support::*;

fn named(encoding: &str) -> impl FnOnce(&mut ReadOptions) {
    move |options| options.encoding = Some(encoding.into())
}

/// ASCII that is longer than any block or sample.
fn padding() -> String {
    format!("#{}\n", " ".repeat(3 << 20))
}

#[test]
fn a_small_legacy_file_is_read_with_a_warning_that_shows_a_word() {
    for (encoding, cities) in [
        (WINDOWS_1250, ["Łódź", "Kraków", "Gdańsk", "Wrocław"]),
        (ISO_8859_2, ["Łódź", "Kraków", "Gdańsk", "Wrocław"]),
        (WINDOWS_1251, ["Москва", "Казань", "Самара", "Пермь"]),
        (KOI8_R, ["Москва", "Казань", "Самара", "Пермь"]),
        (WINDOWS_1252, ["Köln", "München", "Düsseldorf", "Gießen"]),
        (WINDOWS_1252, ["Orléans", "Nîmes", "Besançon", "Sète"]),
        (WINDOWS_1253, ["Αθήνα", "Πάτρα", "Λάρισα", "Βόλος"]),
        (WINDOWS_1254, ["İzmir", "Muğla", "Eskişehir", "Diyarbakır"]),
        (WINDOWS_1255, ["ירושלים", "חיפה", "אשדוד", "נתניה"]),
        (SHIFT_JIS, ["東京", "大阪", "さいたま", "横浜"]),
        (GBK, ["北京", "上海", "广州", "深圳"]),
        (EUC_KR, ["서울", "부산", "인천", "대구"]),
    ] {
        let [a, b, c, d] = cities;
        let text = format!("source,target\n{a},{b}\n{b},{c}\n{c},{d}\n");
        let graph = graph(encoding.encode(&text).0).unwrap();
        assert_eq!(graph.labels, cities, "{}", encoding.name());
        assert_warnings(
            &graph.warnings,
            &[&format!(
                "\"{a}\"; if that is not the file's encoding, name it with <encoding>"
            )],
        );
    }
}

#[test]
fn a_wrong_guess_shows_in_its_warning_and_the_option_mends_it() {
    let names = ["Tromsø", "Forlì", "naïve", "£5", "Œuvre", "µm", "Hélène"];
    for (encoding, name) in names
        .map(|name| (WINDOWS_1252, name))
        .into_iter()
        .chain([(WINDOWS_1250, "Plzeň")])
    {
        let text = format!("a {name}\n");
        let bytes = encoding.encode(&text).0;
        let guessed = graph(&bytes).unwrap();
        assert_warnings(&guessed.warnings, &[&quote(&guessed.labels[1])]);
        let told = read_with(read_graph, &bytes, named(encoding.name()));
        assert_eq!(told.unwrap().labels, ["a", name]);
    }
}

#[test]
fn a_mark_outranks_the_option_and_the_option_the_guess() {
    let marked = "\u{FEFF}Köln,Bonn\r\nBonn,Žatec\r\n";
    let unmarked = &marked[3..];
    for (bytes, encoding) in [
        (marked.into(), "gbk"),
        (utf16(marked, u16::to_be_bytes), "gbk"),
        (utf16(marked, u16::to_le_bytes), "gbk"),
        (utf16(unmarked, u16::to_le_bytes), "utf_16"),
        (WINDOWS_1257.encode(unmarked).0.into(), "cp1257"),
    ] {
        let graph = read_with(read_graph, bytes, named(encoding)).unwrap();
        assert_eq!(graph.labels, ["Köln", "Bonn", "Žatec"]);
        assert_warnings(&graph.warnings, &[]);
    }
    assert_refused(
        read_with(read_graph, marked, named("runes")),
        &["<encoding>", "not known"],
    );
}

#[test]
fn what_cannot_be_guessed_is_refused() {
    assert_refused(
        graph(utf16("a,b\nb,c\n", u16::to_le_bytes)),
        &["<encoding>", "utf-16"],
    );
    assert_refused(graph(b"\xFF\xFE\0\0a\0\0\0"), &["UTF-32"]);
    assert_refused(graph(b"a b\nb c\0\n"), &["line 2", "binary"]);
}

#[test]
fn the_guess_waits_for_the_first_byte_that_is_not_ascii() {
    let block = 256 << 10;
    for encoding in [UTF_8, WINDOWS_1251, SHIFT_JIS] {
        let labels = match encoding == SHIFT_JIS {
            true => ["東京", "さいたま"],
            false => ["Москва", "Казань"],
        };
        for spaces in [0, 9 * block].into_iter().chain(block - 6..block) {
            let text = format!("#{}\n{}\n", " ".repeat(spaces), labels.join(" "));
            let graph = graph(encoding.encode(&text).0).unwrap();
            assert_eq!(graph.labels, labels, "{spaces}");
            assert_eq!(graph.warnings.len(), usize::from(encoding != UTF_8));
        }
    }
}

#[test]
fn a_character_that_the_sample_cuts_leaves_a_file_utf_8() {
    // The sample is 32 KiB from the "é", so each of these ends it at another byte of a character.
    for letters in 0..4 {
        for spaces in [0, (256 << 10) - 3] {
            let label = format!("é{}{}", "a".repeat(letters), "😀".repeat(10_000));
            let graph = graph(format!("#{}\n{label} b\n", " ".repeat(spaces))).unwrap();
            assert_eq!(graph.labels, [&label, "b"]);
            assert_warnings(&graph.warnings, &[]);
        }
    }
}

#[test]
fn a_last_byte_that_would_start_a_character_rules_utf_8_out() {
    let graph = graph(b"a caf\xE9").unwrap();
    assert_eq!(graph.labels, ["a", "café"]);
    assert_warnings(&graph.warnings, &["windows-1252"]);
}

#[test]
fn a_bad_byte_in_a_table_is_refused_at_its_line() {
    let late = ["Köln,b\n".as_bytes(), padding().as_bytes(), b"K\xF6ln,c\n"].concat();
    assert_refused(graph(late), &["line 3", "not valid UTF-8", "<encoding>"]);
    // Within the sample it changes the guess, and the warning shows what that did to a word.
    let early = b"K\xC3\xB6ln,b\nK\xF6ln,b\n";
    let guessed = graph(early).unwrap();
    assert_warnings(&guessed.warnings, &[&format!("\"{}\"", guessed.labels[0])]);
    assert_refused(read_with(read_graph, early, named("utf-8")), &["line 2"]);
}

#[test]
fn bad_bytes_in_a_corpus_are_counted_unless_they_are_many() {
    let bytes = [
        "café\n".as_bytes(),
        padding().as_bytes(),
        b"one\xFF\xFEtwo\n\xE2\x82",
    ]
    .concat();
    let corpus = read(read_corpus, bytes).unwrap();
    let text = corpus.pieces.concat().replace(&padding(), "");
    assert_eq!(text, "café\none\u{FFFD}\u{FFFD}two\n\u{FFFD}");
    assert_eq!(corpus.invalid_bytes, 4);
    let said = "4 bytes were not valid UTF-8 and became U+FFFD, the first on line 3";
    assert_warnings(&corpus.warnings, &[said]);

    let russian = b"\xCC\xEE\xF1\xEA\xE2\xE0 ".repeat(100);
    assert_eq!(
        read(read_corpus, &russian).unwrap().pieces,
        ["Москва ".repeat(100)]
    );
    assert_refused(
        read_with(read_corpus, russian, named("utf-8")),
        &["much of", "<encoding>"],
    );
}

#[test]
fn a_few_labels_of_vectors_may_be_cut_inside_a_character() {
    let read = |bytes: &[u8]| read_with(read_vectors, bytes, named("utf-8"));
    assert_warnings(
        &read(b"a 1 2\ncaf\xC3 3 4\n").unwrap().warnings,
        &["line 2"],
    );
    assert_refused(read(b"\xCC\xEE\xF1\xEA\xE2\xE0 1 2\n"), &["<encoding>"]);
}

#[test]
fn half_a_character_in_json_is_reported() {
    let corpus = read(
        read_corpus,
        "{\"text\": \"cut \\ud83d\"}\n{\"text\": \"\\ufffd\"}\n",
    )
    .unwrap();
    assert_warnings(&corpus.warnings, &["1 string was not valid Unicode"]);
}

#[test]
fn every_reader_passes_the_guess_on() {
    let bytes = WINDOWS_1251.encode("Москва,Казань,1\nСамара,Пермь,2\n").0;
    let list = |path: &_, _: &_| LabelList::read(path, &|cell| cell == "Москва");
    for warnings in [
        read(read_word_pairs, &bytes).unwrap().warnings,
        read(read_labels, &bytes).unwrap().warnings,
        read(read_corpus, &bytes).unwrap().warnings,
        read(list, &bytes).unwrap().warnings,
        read(read_vectors, WINDOWS_1251.encode("Москва 1 2\n").0)
            .unwrap()
            .warnings,
    ] {
        assert_warnings(&warnings, &["windows-1251"]);
    }
}

#[test]
fn characters_and_line_ends_survive_block_boundaries() {
    for padding in 0..7 {
        let text = format!("#{}\r\n{}", " ".repeat(padding), "é 京\r\n".repeat(40_000));
        assert_refused(graph(format!("{text}x\r\n")), &["line 40002"]);
        assert_eq!(graph(text).unwrap().labels, ["é", "京"]);
    }
}
