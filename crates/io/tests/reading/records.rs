//! Parquet, workbooks and JSON. pandas, Polars, pyarrow and openpyxl wrote the files.

use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;

use parquet::data_type::{ByteArrayType, FloatType, Int64Type};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use wasserbed_io::{
    Format, ItemRows, Items, Labelling, ReadOptions, Wanted, read_labels, read_vectors,
    read_word_pairs,
};

use crate::support::*;

fn file(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/tables");
    std::fs::read(folder.join(name)).unwrap()
}

/// Each column as `name: cell|cell`.
fn columns(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let wanted = Wanted {
        color: None,
        label: None,
        show: &["*".into()],
        items: Items {
            labels: &["a"],
            labelling: Labelling::Names,
            column: "",
            kinds: &[],
            is_item: &|_| true,
        },
    };
    let rows = read_with(
        |path, options| ItemRows::read(path, options, &wanted),
        bytes,
        |options| options.source = Some("1".into()),
    );
    let columns = rows.unwrap().columns.into_iter();
    (columns.map(|column| format!("{}: {}", column.name, column.cells.join("|")))).collect()
}

/// A Parquet file of one row group.
fn parquet(fields: &str, fill: impl Fn(&mut SerializedRowGroupWriter<Vec<u8>>)) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message m {{ {fields} }}")).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    fill(&mut group);
    group.close().unwrap();
    writer.into_inner().unwrap()
}

/// Each level is a definition and a repetition.
fn column<T: parquet::data_type::DataType>(
    group: &mut SerializedRowGroupWriter<Vec<u8>>,
    values: &[T::T],
    levels: Option<(&[i16], &[i16])>,
) {
    let mut column = group.next_column().unwrap().unwrap();
    let (definition, repetition) = levels.unzip();
    (column
        .typed::<T>()
        .write_batch(values, definition, repetition))
    .unwrap();
    column.close().unwrap();
}

/// The titled workbook, with `sheet` in place of the contents of its sheet of roads.
fn workbook(sheet: &str) -> Vec<u8> {
    let mut original = zip::ZipArchive::new(Cursor::new(file("titled.xlsx"))).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..original.len() {
        let (mut part, mut text) = (original.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        if part.name().ends_with("sheet3.xml") {
            text = format!("<worksheet>{sheet}</worksheet>");
        }
        let options = zip::write::SimpleFileOptions::default();
        copy.start_file(part.name(), options).unwrap();
        copy.write_all(text.as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn parquet_gives_the_same_edges_whoever_wrote_it() {
    for name in ["pandas-edges", "polars-edges", "codecs"] {
        let bytes = file(&format!("{name}.parquet"));
        let edges = spelled(graph(&bytes));
        let exact = |tenth: f64| format!("#a>b={tenth} b>c=2");
        assert!([0.1, 0.1_f32.into()].map(exact).contains(&edges), "{name}");
        assert_eq!(spelled(graph(gzip(&bytes))), edges, "{name}");
        let pairs = read(read_word_pairs, &bytes).unwrap().pairs;
        assert_eq!(pairs[1], ("b".into(), "c".into(), 2.0));
        let labels = read(read_labels, &bytes).unwrap();
        assert_eq!(labels.rows[0], ("#a".into(), "b".into()));
    }
}

#[test]
fn a_stored_list_is_no_item() {
    let stored = parquet("required int64 userId; repeated int64 movieId;", |group| {
        column::<Int64Type>(group, &[1, 2], None);
        column::<Int64Type>(group, &[1, 13, 15], Some((&[1, 1, 1], &[0, 1, 0])));
    });
    let lines = "{\"userId\":1,\"movieId\":[1,13]}\n{\"userId\":2,\"movieId\":[15]}\n";
    for bytes in [&stored, lines.as_bytes(), b"[1,[1,13]]\n[2,[15]]\n"] {
        for format in [None, Some(Format::AdjacencyList)] {
            let outcome = read_with(read_graph, bytes, |options| options.format = format);
            assert_refused(outcome, &["holds lists", "explode"]);
        }
    }
    assert_graphs(&[(
        "{\"tags\":[1],\"from\":\"a\",\"to\":\"[x]\"}\n{\"from\":\"a\",\"to\":\"b\"}\n",
        "a>[x] a>b",
    )]);
}

#[test]
fn the_index_of_pandas_comes_first() {
    let matrix = read(read_pairs, file("pandas-matrix.parquet"));
    assert_eq!(spelled(matrix), "a>b=3");
    let vectors = read(read_vectors, file("pandas-vectors.parquet")).unwrap();
    assert_eq!(vectors.labels, ["10", "20"]);
    assert_eq!(dense(&vectors), [0.5, 1.0, -2.0, 3.5]);
    assert_graphs(&[(",,weight\na,b,1\na,c,2\n", "a>b=1 a>c=2")]);
}

#[test]
fn each_type_of_parquet_is_spelled_exactly() {
    assert_eq!(
        columns(file("types.parquet")),
        [
            "id: 18446744073709551615|7",
            "half: 0.5|2",
            "price: -0.05|12",
            "at: 1969-12-31 23:59:58.500|",
            "day: 2024-02-29|",
            "meta.ok: true|",
            r#"tags: ["a", "b \"c\"", null]|"#,
            "grid: [[1, 2], [3]]|",
            "uuid: 00000000-0000-0000-0000-0000000000ff|",
        ]
    );
}

#[test]
fn lists_are_read_past_the_sample_and_their_faults_name_the_row() {
    let (rows, dim) = (2500, 20);
    let vectors = |values: &[f32]| {
        let repetition: Vec<_> = (0..rows * dim).map(|at| i16::from(at % dim > 0)).collect();
        parquet("required int64 id; repeated float v;", |group| {
            column::<Int64Type>(group, &Vec::from_iter(7..rows as i64 + 7), None);
            column::<FloatType>(group, values, Some((&vec![1; rows * dim], &repetition)));
        })
    };
    let mut values: Vec<_> = (0..rows * dim).map(|at| at as f32 / 7.0).collect();
    let found = read(read_vectors, vectors(&values)).unwrap();
    assert_eq!((found.dim, &*found.labels[2499]), (dim, "2506"));
    assert_eq!(dense(&found), values);
    assert_eq!(columns(vectors(&values)).len(), 1);
    values[2400 * dim] = f32::NAN;
    assert_refused(read(read_vectors, vectors(&values)), &["row 2401:", "NaN"]);
}

#[test]
fn a_row_may_equal_the_names_of_numbered_columns() {
    assert_graphs(&[("{\"0\":0,\"1\":1}\n{\"0\":1,\"1\":2}\n", "0>1 1>2")]);
}

#[test]
fn a_workbook_is_read_as_it_looks() {
    let roads = graph(file("titled.xlsx"));
    assert!(roads.as_ref().unwrap().description.contains("\"Roads\""));
    assert_eq!(spelled(roads), "1>b=2.5 #c>1=3");
    assert_eq!(columns(file("titled.xlsx"))[3], "Opened: 2024-02-29|");
    let with = |set: fn(&mut ReadOptions)| read_with(read_graph, file("titled.xlsx"), set);
    assert_eq!(spelled(with(|o| o.skip_rows = Some(2))), "1>b=2.5 #c>1=3");
    assert_eq!(spelled(with(|o| o.decimal = Some(','))), "1>b=2.5 #c>1=3");
    assert_refused(with(|o| o.weight = Some("Opened".into())), &["row 4:"]);
    assert_refused(with(|o| o.format = Some(Format::Parquet)), &["<format>"]);
    let several = graph(file("two-sheets.xlsx"));
    assert_refused(several, &["\"Nodes\", \"Edges\"", "alone"]);
}

#[test]
fn merged_cells_fill_their_rows_and_far_cells_take_no_memory() {
    let sheet = r#"<sheetData><row><c r="A1"><v>1</v></c><c r="XFD1"><v>2</v></c></row>
        <row><c r="XFD2"><v>3</v></c></row>
        <row><c r="A1048576"><v>4</v></c><c r="XFD1048576"><v>5</v></c></row></sheetData>
        <mergeCells><mergeCell ref="A1:A2"/></mergeCells>"#;
    assert_eq!(spelled(graph(workbook(sheet))), "1>2 1>3 4>5");
}

/// A row of a sheet, of numbers or of `<f>` and `<v>` elements.
fn sheet_row(attributes: &str, cells: &[&str]) -> String {
    let cell = |cell: &&str| match cell.starts_with('<') {
        true => format!("<c>{cell}</c>"),
        false => format!("<c><v>{cell}</v></c>"),
    };
    format!(
        "<row {attributes}>{}</row>",
        String::from_iter(cells.iter().map(cell))
    )
}

#[test]
fn hidden_rows_and_columns_are_not_read() {
    let rows = [
        sheet_row("", &["1", "70", "71", "2"]),
        sheet_row(r#"hidden="true""#, &["8", "72", "73", "9"]),
        sheet_row(r#"r="3" hidden="0""#, &["2", "74", "<f>A1</f>", "3"]),
    ];
    let columns =
        r#"<cols><col min="2" max="3" hidden="1"/><col min="9" max="99" hidden="1"/></cols>"#;
    let found = graph(workbook(&format!(
        "{columns}<sheetData>{}</sheetData>",
        rows.concat()
    )));
    let warnings = Vec::from_iter(found.as_ref().unwrap().warnings.iter().map(|it| &it.text));
    assert_eq!(
        warnings,
        [
            "1 hidden row was not read",
            "2 hidden columns were not read"
        ]
    );
    assert_eq!(spelled(found), "1>2 2>3");
}

#[test]
fn a_formula_needs_its_stored_value() {
    let with = |value: &str| {
        let rows = [
            sheet_row("", &["1", "2", "0.5"]),
            sheet_row("", &["2", "3", &format!("<f>C1*3</f>{value}")]),
        ];
        graph(workbook(&format!(
            "<sheetData>{}</sheetData>",
            rows.concat()
        )))
    };
    assert_eq!(spelled(with("<v>1.5</v>")), "1>2=0.5 2>3=1.5");
    // This workbook, like those of XlsxWriter, asks to be calculated when it is opened.
    for value in ["", "<v/>", "<v>0</v>"] {
        assert_refused(with(value), &["row 2:", "column 3", "formula"]);
    }
}

#[test]
fn each_empty_row_of_a_sheet_keeps_its_place() {
    let row =
        |at| format!("<row><c r=\"A{at}\"><v>{at}.5</v></c><c r=\"B{at}\"><v>2</v></c></row>");
    let sheet = workbook(&format!(
        "<sheetData>{}</sheetData>",
        [1, 2, 5].map(row).concat()
    ));
    assert_refused(read(read_vectors, sheet), &["row 3:", "2 rows"]);
}

#[test]
fn json_rows_read_in_every_layout() {
    let expected = "é\"x>18446744073709551617=2.5 b>c=1";
    let first = r#"{"source": "\u00e9\"x", "target": 18446744073709551617, "weight": 2.5}"#;
    let second = r#"{"note": null, "weight": 1, "target": "c", "tags": [{}], "source": "b"}"#;
    for text in [
        format!("{first}\n{second}"),
        format!("\u{FEFF}{first}\r\n\r\n{second}\r\n"),
        format!("// exported\n{first}\n# more\n{second}"),
        format!("[{first},{second}]"),
        format!("[\n  {first},\n  {second}\n]\n").replace(", ", ",\n"),
        "[\"é\\\"x\", 18446744073709551617, 2.5]\n[\"b\", \"c\", 1]\n".into(),
        "[[\"é\\\"x\", 18446744073709551617, 2.5], [\"b\", \"c\", 1]]".into(),
    ] {
        assert_eq!(spelled(graph(&text)), expected, "{text}");
        assert_eq!(spelled(graph(gzip(&text))), expected, "{text}");
    }
    assert_graphs(&[("[[a]] [[b]]\n[[1]] [[2]]\n", "[[a]]>[[b]] [[1]]>[[2]]")]);
    assert_eq!(
        columns("{\"id\":\"a\",\"m\":{\"x\":1,\"y\":[2]}}\n{\"id\":\"b\",\"ok\":true}\n"),
        ["id: a|b", "m.x: 1|", "m.y: [2]|", "ok: |true"]
    );
    assert!(columns(r#"{"id": "cut \ud83d"}"#)[0].starts_with("id: cut \u{FFFD}"));
    let vectors = read(
        read_vectors,
        "{\"v\":[0.5,1],\"id\":7}\n{\"id\":3,\"v\":[2,3e0]}",
    )
    .unwrap();
    assert_eq!(vectors.labels, ["7", "3"]);
    assert_eq!(dense(&vectors), [0.5, 1.0, 2.0, 3.0]);
}

#[test]
fn a_long_json_file_is_read_to_its_end_and_a_late_key_is_named() {
    let row = |number| format!("{{\"from\": {number}, \"to\": -{number}.5e1}}");
    let mut rows: Vec<_> = (0..40_000).map(row).collect();
    rows.push("{\"from\": 1, \"to\": 2, \"weight\": 3}".into());
    for text in [rows.join("\n"), format!("[{}]", rows.join(","))] {
        let graph = graph(text).unwrap();
        assert_eq!(graph.edges.len(), 40_001);
        assert!(graph.warnings[0].text.contains("\"weight\" on line"));
    }
}

#[test]
fn faulty_json_is_refused_at_its_line() {
    for (second, cause) in [
        ("{\"from\": \"b\", \"to\"", "cut short"),
        ("{\"from\": \"b\", \"to\": NaN}", "nothing in column \"to\""),
        ("{\"from\": \"b\"}", "nothing in column \"to\""),
        ("[\"b\", \"c\"]", "others arrays"),
        ("b c", "object or an array"),
    ] {
        let text = format!("{{\"from\": \"a\", \"to\": \"b\"}}\n\n{second}\n");
        assert_refused(graph(text), &["line 3:", cause]);
    }
    assert_refused(graph("[{\"from\": 1, \"to\": 2},"), &["not closed"]);
    let by_columns = r#"{"from": {"0": "a"}, "to": {"0": "b"}}"#;
    assert_refused(graph(by_columns), &["one JSON object", "lines=True"]);
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let whole = file("codecs.parquet");
    assert_refused(graph(&whole[..400]), &["Parquet", "cut short"]);
    assert_refused(graph(&file("titled.xlsx")[..2000]), &["damaged workbook"]);
    let refused = (0..whole.len()).filter(|&at| {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x7F;
        graph(bytes).is_err_and(|error| !error.to_string().contains(char::is_control))
    });
    assert!(refused.count() > whole.len() / 4);
}

#[test]
fn a_string_of_parquet_must_be_utf8() {
    let words = [b"tea".to_vec().into(), b"caf\xE9".to_vec().into()];
    let bytes = parquet("required binary text (STRING);", |group| {
        column::<ByteArrayType>(group, &words, None);
    });
    assert_refused(read(read_corpus, bytes), &["damaged", "UTF-8"]);
}

#[test]
fn a_small_file_cannot_stand_for_endless_text() {
    let long = vec![vec![b'a'; 100_000].into(); 1000];
    let repeated = parquet("required binary text (STRING);", |group| {
        column::<ByteArrayType>(group, &long, None);
    });
    assert_refused(read(read_corpus, repeated), &["500 times"]);
}

#[test]
fn a_folder_of_parts_is_named_as_one() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = read_graph(folder.path(), &ReadOptions::default());
    assert_refused(outcome, &["directory", "one file"]);
}
