use wasserbed_io::{Values, Vectors, read_vectors};

use crate::support::*;

/// The vectors as `a:1,2 b:3,4`.
#[track_caller]
fn spell(vectors: Outcome<Vectors>) -> String {
    let vectors = vectors.unwrap_or_else(|error| panic!("{error}"));
    let rows = vectors
        .labels
        .iter()
        .zip(dense(&vectors).chunks(vectors.dim));
    let spell_row = |(label, row): (_, &[f32])| {
        format!(
            "{label}:{}",
            row.iter().map(f32::to_string).collect::<Vec<_>>().join(",")
        )
    };
    rows.map(spell_row).collect::<Vec<_>>().join(" ")
}

fn binary(rows: &[(&[u8], [f32; 2])], end: &[u8]) -> Vec<u8> {
    let mut bytes = format!("{} 2\n", rows.len()).into_bytes();
    for (word, values) in rows {
        bytes.extend(
            [
                word,
                &b" "[..],
                &values[0].to_le_bytes(),
                &values[1].to_le_bytes(),
                end,
            ]
            .concat(),
        );
    }
    bytes
}

#[test]
fn text_vectors_read_in_every_layout() {
    let (named, numbered) = ("a:0.5,1 b:-2,3.5", "0:0.5,1 1:-2,3.5");
    for (text, expected) in [
        ("2 2\na 0.5 1 \nb -2 3.5 \n", named),
        ("a 0.5 1\r\nb -2 3.5", named),
        ("a\t0.5 1\nb\t-2 3.5\n", named),
        ("a\t0.5\t1\nb\t-2\t3.5\n", named),
        ("a, 0.5, 1\nb, -2, 3.5\n", named),
        ("word x y\na 0.5 1\nb -2 3.5\n", named),
        (",0,1\na,0.5,1\nb,-2,3.5\n", named),
        ("word,0,1\na,0.5,1\nb,-2,3.5\n", named),
        (",x,y,name,kind\n0,0.5,1,a,k\n1,-2,3.5,b,k\n", named),
        ("name;x;y\na;0,5;1\nb;-2;3,5\nTotal;-1,5;4,5\n", named),
        ("0.5 1\n-2 3.5\n", numbered),
        ("0,1\n0.5,1\n-2,3.5\n", numbered),
        ("x,y\n0.5,1\n-2,3.5\n", numbered),
        ("7 0.5 1.5\n3 -2.5 3.5\n", "7:0.5,1.5 3:-2.5,3.5"),
        ("2 2\n7 1 2\n3 4 5\n", "7:1,2 3:4,5"),
        ("a,0,1\nb,1,0\n", "a:0,1 b:1,0"),
        ("a 0 1\n\u{FEFF} 1 0\n", "a:0,1 \u{FEFF}:1,0"),
        (
            "\" 1 2\n# 3 4\n, 5 6\n. . . 7 8\nnan 9 0\n",
            "\":1,2 #:3,4 ,:5,6 . . .:7,8 nan:9,0",
        ),
        (
            "a\t1 2\nb\t3 4\nApollo 11\t5 6\n",
            "a:1,2 b:3,4 Apollo 11:5,6",
        ),
    ] {
        assert_eq!(spell(read(read_vectors, text)), expected, "{text:?}");
    }
}

#[test]
fn damaged_vectors_are_refused() {
    for (text, mentions) in [
        ("a 1 2\nb 1 2 3\nc 1 2\n", &["line 2", "3 numbers"][..]),
        ("a 1 2\nb nan 2\n", &["line 2", "NaN"]),
        ("a 1 2\nb 1e60 2\n", &["line 2", "32-bit"]),
        ("a,1,2\nb,1,\n", &["line 2", "missing"]),
        ("about 0.1,0.2\n0.3,0.4\n0.5,0.6\n", &["line 1", "about"]),
        ("3 2\na 1 2\nb 1 2\n", &["declares 3 vectors"]),
        ("5,1,2\n9,3,4\n", &["<source=none>"]),
        ("", &["empty"]),
    ] {
        assert_refused(read(read_vectors, text), mentions);
    }
    let unclear = |source: &str| {
        spell(read_with(read_vectors, "5,1,2\n9,3,4\n", |o| {
            o.source = Some(source.into())
        }))
    };
    assert_eq!(unclear("none"), "0:5,1,2 1:9,3,4");
    assert_eq!(unclear("1"), "5:1,2 9:3,4");
}

#[test]
fn a_rare_repeated_word_keeps_its_first_vector() {
    let text: String = (0..200).map(|word| format!("w{word} {word} 1\n")).collect();
    let vectors = read(read_vectors, text + "w1 9 9\n").unwrap();
    assert_eq!(
        (vectors.labels.len(), &dense(&vectors)[2..4]),
        (200, &[1.0, 1.0][..])
    );
    assert_warnings(
        &vectors.warnings,
        &["1 vector was skipped for a repeated label"],
    );
}

#[test]
fn binary_vectors_read_with_or_without_line_feeds() {
    let awkward = f32::from_le_bytes(*b"\n 1?");
    for end in [&b""[..], b"\n"] {
        let bytes = binary(&[(b"a", [awkward, 1.0]), (b"caf\xC3", [-2.0, 3.5])], end);
        assert_eq!(
            spell(read(read_vectors, gzip(&bytes))),
            format!("a:{awkward},1 caf\u{FFFD}:-2,3.5")
        );
        assert_refused(
            read(read_vectors, &bytes[..bytes.len() - 2]),
            &["vector 2 of 2"],
        );
        assert_refused(
            read(read_vectors, [&bytes[..], b"more"].concat()),
            &["more data"],
        );
    }
}

#[test]
fn arrays_read_in_every_type_and_order() {
    let floats = [1.0_f32, -2.0, 3.0, 4.0, 5.0, 6.0];
    let shape = "(2, 3)";
    for bytes in [
        npy(
            "<f4",
            false,
            shape,
            floats.into_iter().flat_map(f32::to_le_bytes),
        ),
        npy(
            ">f8",
            false,
            shape,
            floats.into_iter().map(f64::from).flat_map(f64::to_be_bytes),
        ),
        npy(
            "<i2",
            true,
            shape,
            [1_i16, 4, -2, 5, 3, 6]
                .into_iter()
                .flat_map(i16::to_le_bytes),
        ),
        npy(
            "<f2",
            false,
            shape,
            [0x3C00_u16, 0xC000, 0x4200, 0x4400, 0x4500, 0x4600]
                .into_iter()
                .flat_map(u16::to_le_bytes),
        ),
    ] {
        assert_eq!(spell(read(read_vectors, &bytes)), "0:1,-2,3 1:4,5,6");
        assert_refused(
            read(read_vectors, &bytes[..bytes.len() - 1]),
            &["cut short"],
        );
    }
    assert_refused(read(read_vectors, npy("|O", false, shape, [])), &["astype"]);
    assert_refused(
        read(read_vectors, npy("<f2", false, "(1, 1)", [0, 0x7C])),
        &["row 0", "inf"],
    );
}

#[test]
fn numbers_are_labels_only_under_an_identifier_s_name() {
    for (heading, first, expected) in [
        ("movieId", ["7", "9"], "7:0.5,1 9:1.5,2"),
        ("product_id", ["7", "9"], "7:0.5,1 9:1.5,2"),
        ("word_count", ["7", "9"], "0:7,0.5,1 1:9,1.5,2"),
        ("user_rating", ["7.5", "9.5"], "0:7.5,0.5,1 1:9.5,1.5,2"),
        ("cluster", ["7.5", "9.5"], "0:7.5,0.5,1 1:9.5,1.5,2"),
    ] {
        let text = format!(
            "{heading},price,size\n{},0.5,1\n{},1.5,2\n",
            first[0], first[1]
        );
        assert_eq!(spell(read(read_vectors, &text)), expected, "{heading}");
    }
}

#[test]
fn matrix_market_rows_are_sparse_vectors() {
    let entries = |kind: &str, body: &str| {
        let file = format!("%%MatrixMarket matrix {kind}\r\n% a remark\r\n{body}");
        match read(read_vectors, file).map_err(|error| error.to_string())? {
            Vectors {
                labels,
                dim,
                values: Values::Sparse(entries),
                ..
            } => Ok::<_, String>((labels.concat(), dim, entries)),
            _ => panic!("not sparse"),
        }
    };
    let wide = entries(
        "coordinate real general",
        "2 4000000000 2\n1 4000000000 0.5\n\n2 1 -3\n",
    );
    assert_eq!(
        wide,
        Ok((
            "12".into(),
            4_000_000_000,
            vec![(0, 3_999_999_999, 0.5), (1, 0, -3.0)]
        ))
    );
    let by_columns = entries("array real general", "2 2\n1\n0\n3\n4\n")
        .unwrap()
        .2;
    assert_eq!(by_columns, [(0, 0, 1.0), (0, 1, 3.0), (1, 1, 4.0)]);
    let outside = entries("coordinate real general", "2 2 1\n3 1 1\n").unwrap_err();
    assert!(outside.contains("line 4"), "{outside}");
}

#[test]
fn matrix_market_vectors_of_every_kind_fill_their_places() {
    let read = |kind: &str, body: &str| {
        read(
            read_vectors,
            format!("%%MatrixMarket matrix {kind}\n{body}"),
        )
    };
    for (kind, body, expected) in [
        (
            "coordinate pattern general",
            "2 2 2\n1 2\n2 2\n",
            [0, 1, 0, 1],
        ),
        (
            "coordinate pattern symmetric",
            "2 2 2\n1 1\n2 1\n",
            [1, 1, 1, 0],
        ),
        (
            "coordinate integer symmetric",
            "2 2 1\n1 2 3\n",
            [0, 3, 3, 0],
        ),
        (
            "COORDINATE Real Skew-Symmetric",
            "2 2 1\n2 1 3\n",
            [0, -3, 3, 0],
        ),
        (
            "coordinate real general",
            "2 2 2\n1 1 0\n2 1 0.2D+01\n",
            [0, 0, 2, 0],
        ),
        ("array real symmetric", "2 2\n1\n2\n3\n", [1, 2, 2, 3]),
        ("array real skew-symmetric", "2 2\n4\n", [0, -4, 4, 0]),
    ] {
        let Ok(Vectors {
            values: Values::Sparse(entries),
            ..
        }) = read(kind, body)
        else {
            panic!("{kind} is not read");
        };
        let mut dense = [0; 4];
        for (row, column, value) in entries {
            dense[(2 * row + column) as usize] += value as i32;
        }
        assert_eq!(dense, expected, "{kind}");
    }
    for (kind, body, cause) in [
        (
            "coordinate real symmetric",
            "2 2 2\n2 1 3\n1 2 3\n",
            "in both",
        ),
        (
            "coordinate real skew-symmetric",
            "2 2 1\n1 1 3\n",
            "diagonal",
        ),
        ("coordinate complex general", "1 1 1\n1 1 3 4\n", "complex"),
        ("array real general", "2 2\n1\n2\n3\n", "4 entries"),
        (
            "coordinate real general",
            "2 2 1\n1 1 3 4\n",
            "more than one",
        ),
        (
            "array real general",
            "0 18446744073709551615\n1\n",
            "one row",
        ),
    ] {
        assert_refused(read(kind, body), &[cause]);
    }
}

#[test]
fn a_label_may_end_in_a_number_that_is_written_unlike_its_vector() {
    for (rows, expected) in [
        ("route 66 0.5 1\nb 2 3.5\n", "route 66:0.5,1 b:2,3.5"),
        ("b 0.5 1\nroute 66 2 3\n", "b:0.5,1 route 66:2,3"),
        (
            "a 1 0.5 1\nb 2 3 2 3.5\nc 0.5 2\n",
            "a 1:0.5,1 b 2 3:2,3.5 c:0.5,2",
        ),
        (
            "web 2.0 0.125 0.375\nb 0.5 1\n",
            "web 2.0:0.125,0.375 b:0.5,1",
        ),
    ] {
        let declared = format!("{} 2\n{rows}", rows.lines().count());
        assert_eq!(spell(read(read_vectors, &declared)), expected, "{rows:?}");
        let more = read(read_vectors, format!("{rows}z 0.5 0.5\n"));
        assert!(
            more.as_ref().unwrap().warnings[0]
                .text
                .contains("end in a number")
        );
        assert_eq!(spell(more), format!("{expected} z:0.5,0.5"), "{rows:?}");
    }
    for text in ["2 2\na 0.5 1\nb 0.1 0.2 0.3\n", "2 2\na 1 0\nb 66 1 0\n"] {
        assert_refused(read(read_vectors, text), &["line 3", "3 numbers", "tab"]);
    }
}

#[test]
fn a_vector_may_be_in_one_cell() {
    let expected = "a:0.5,1,-2 b:0.5,1,-2";
    for cell in [
        "[0.5, 1, -2]",
        "[ 5.e-01  1.e+00\n -2.e+00]",
        "(0.5, 1.0, -2.0)",
        "{0.5,1,-2}",
        "c(0.5, 1, -2)",
        "array([ 0.5,  1. ,\n       -2. ], dtype=float32)",
        "tensor([[0.5, 1, -2]], device='cuda:0')",
        "[np.float32(0.5), np.float32(1.0), np.float32(-2.0)]",
    ] {
        for layout in [
            "name,embedding\na,\"@\"\nb,\"@\"\n",
            "a,\"@\"\nb,\"@\"\n",
            "a\t\"@\"\nb\t\"@\"\n",
            ";v;price;name;tags\n0;\"@\";2,5;a;[1, 2]\n1;\"@\";3;b;[3]\n",
            "text\tname\tv\n\"one, two\nthree\"\ta\t\"@\"\nfour\tb\t\"@\"\n",
        ] {
            let text = layout.replace('@', cell);
            assert_eq!(spell(read(read_vectors, &text)), expected, "{text:?}");
        }
    }
    for (text, expected) in [
        ("v\n[0.5 1. ]\n[2. 3.]\n", "0:0.5,1 1:2,3"),
        ("doc,v\n7,[1 2]\n3,[3 4]\n", "7:1,2 3:3,4"),
        ("7\t[1, 2]\n3\t[3, 4]\n", "7:1,2 3:3,4"),
        (
            "node,x\n\"(0, 1)\",0.5\n\"(1, 1)\",2\n",
            "(0, 1):0.5 (1, 1):2",
        ),
    ] {
        assert_eq!(spell(read(read_vectors, text)), expected, "{text:?}");
    }
}

#[test]
fn a_faulty_list_is_refused_with_its_cause() {
    for (cell, cause) in [
        ("[0.1 0.2 ... 0.3]", "NumPy"),
        ("[0.1, 0.2", "not closed"),
        ("[0.1, None]", "missing in 1 row"),
        ("[0.1, nan]", "NaN"),
        ("[0.1]", "1 number"),
        ("[[0.1], [0.2]]", "more than one list"),
        ("", "missing"),
    ] {
        let text = format!("name,v\na,[0.5 1]\nb,[0.5 2]\nc,\"{cell}\"\n");
        assert_refused(read(read_vectors, text), &["line 4", cause]);
    }
    let two = "name,title,body\na,[0.5 1],[0.5 2]\n";
    assert_refused(
        read(read_vectors, two),
        &["\"title\"", "\"body\"", "<columns>"],
    );
    let chosen = read_with(read_vectors, two, |o| o.target = Some("body".into()));
    assert_eq!(spell(chosen), "a:0.5,2");
}

/// The file that keeps us from npyz and ndarray-npy, whose parser refuses it. NumPy reads it.
#[test]
fn an_array_from_python_2_has_long_integers_in_its_shape() {
    let values = [1.0_f32, 2.0].into_iter().flat_map(f32::to_le_bytes);
    assert_eq!(
        spell(read(read_vectors, npy("<f4", false, "(2L, 1L)", values))),
        "0:1 1:2"
    );
}
