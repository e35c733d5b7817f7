use std::io::Read;

use wasserbed::io::{ReadOptions, read_relations, read_vectors};
use wasserbed::{ExportOptions, ExportRows, Geometry, Model, export_neighbors, tsv_cell};

const AWKWARD: [&str; 14] = [
    "=cmd()",
    "+1",
    "@x",
    "-12",
    "'tis",
    "#rust",
    "% off",
    "a,=b",
    "a;b",
    "say \"hi\"",
    "007",
    "NA",
    "हिंदी",
    "two\nlines",
];

fn exported(name: &str, features: Option<usize>) -> wasserbed::Result<Vec<u8>> {
    let model = Model::new(
        ["é", "=1+1"],
        vec![0.5, -1.0, 0.1, 3.0],
        Geometry::new(2, 1),
    )
    .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = ExportOptions {
        features,
        ..Default::default()
    };
    model.export(folder.path().join(name), &options, &mut ())?;
    Ok(std::fs::read(folder.path().join(name)).unwrap())
}

#[test]
fn a_table_holds_the_points_or_the_features() {
    assert_eq!(
        exported("a.TSV", None).unwrap(),
        "item\tpoint0_0\tpoint1_0\né\t0.5\t-1\n'=1+1\t0.1\t3\n".as_bytes()
    );
    let table = String::from_utf8(exported("a.tsv", Some(3)).unwrap()).unwrap();
    assert!(table.starts_with("item\tfeature0\tfeature1\tfeature2\n"));
    assert!(table.lines().all(|line| line.split('\t').count() == 4));
    assert!(
        exported("a.xlsx", None)
            .unwrap_err()
            .to_string()
            .contains(".npz or .tsv")
    );
}

#[test]
fn no_cell_is_a_formula_or_breaks_its_row() {
    for (label, cell) in [
        ("plain words", "plain words"),
        ("-12", "-12"),
        ("-1+cmd", "'-1+cmd"),
        ("-inf", "'-inf"),
        (" @sum", "' @sum"),
        ("'tis", "''tis"),
        ("a\t=b\n", "\"a\t=b\n\""),
        ("a,=b", "\"a,=b\""),
        ("=\"a\"", "\"'=\"\"a\"\"\""),
    ] {
        assert_eq!(tsv_cell(label), cell);
    }
}

#[test]
fn an_archive_holds_aligned_arrays() {
    let mut archive =
        zip::ZipArchive::new(std::io::Cursor::new(exported("a.npz", Some(3)).unwrap())).unwrap();
    let mut array = |name: &str, kind: &str, shape: &str| {
        let mut bytes = Vec::new();
        archive
            .by_name(name)
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
        let header = String::from_utf8_lossy(&bytes[..start]);
        assert!(
            start % 64 == 0 && header.contains(kind) && header.contains(shape),
            "{header}"
        );
        bytes.split_off(start)
    };
    assert_eq!(
        array("points.npy", "f4", "(2,2,1,)"),
        bytemuck::cast_slice::<f32, u8>(&[0.5, -1.0, 0.1, 3.0])
    );
    assert_eq!(
        array("labels.npy", "U4", "(2,)")[..8],
        *bytemuck::cast_slice::<u32, u8>(&[0xe9, 0])
    );
    assert_eq!(array("features.npy", "f4", "(2,3,)").len(), 24);
    assert_eq!(array("scale.npy", "f8", "()"), 1f64.to_ne_bytes());
}

fn awkward() -> Model {
    let points = (0..2 * AWKWARD.len()).map(|at| (at * at) as f32 / 8.0);
    Model::new(AWKWARD, points.collect(), Geometry::new(1, 2)).unwrap()
}

#[test]
fn csv_keeps_labels_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    awkward()
        .export(&path, &ExportOptions::default(), &mut ())
        .unwrap();
    let table = std::fs::read_to_string(path).unwrap();
    let start =
        "item,point0_0,point0_1\n'=cmd(),0,0.125\n'+1,0.5,1.125\n'@x,2,3.125\n-12,4.5,6.125\n";
    assert!(
        table.starts_with(start) && table.contains("\n\"a;b\","),
        "{table}"
    );
}

#[test]
fn each_table_reads_back_to_the_same_labels_and_numbers() {
    let (model, folder) = (awkward(), tempfile::tempdir().unwrap());
    let near = model.neighbor_table(None, 2, Some(1), &mut ()).unwrap();
    for ending in ["csv", "tsv", "parquet"] {
        let path = folder.path().join(format!("a.{ending}"));
        model
            .export(&path, &ExportOptions::default(), &mut ())
            .unwrap();
        let vectors = read_vectors(&path, &ReadOptions::default()).unwrap();
        assert_eq!(vectors.labels, AWKWARD, "{ending}");
        assert_eq!(
            vectors.values,
            wasserbed::io::Values::Dense(model.points().into()),
            "{ending}"
        );

        export_neighbors(&path, &AWKWARD, &near).unwrap();
        let pairs = read_relations(
            &path,
            &ReadOptions::default(),
            wasserbed::io::Entries::Distances,
        )
        .unwrap();
        assert_eq!(pairs.edges.len(), 2 * AWKWARD.len(), "{ending}");
        for (at, edge) in pairs.edges.iter().enumerate() {
            let [from, to] = [edge.from, edge.to].map(|end| &*pairs.labels[end as usize]);
            let wanted = near[at / 2][at % 2];
            assert_eq!(
                (from, to, edge.weight),
                (AWKWARD[at / 2], wanted.item, wanted.distance)
            );
        }
    }
    assert!(export_neighbors(folder.path().join("b.csv"), &["a"], &near).is_err());
}

#[test]
fn a_map_gives_its_places_or_its_points() {
    let model = Model::from_bytes(include_bytes!("formats/words-2.safetensors")).unwrap();
    let places = model.place_table().unwrap().unwrap();
    let mut at = 0;
    for (row, item) in model.labels().iter().enumerate() {
        for meaning in model.meanings(item, 1).unwrap() {
            assert_eq!((places.item[at], places.share[at]), (item, meaning.share));
            for (axis, found) in [places.x[at], places.y[at]].into_iter().enumerate() {
                let own = || {
                    meaning
                        .points
                        .iter()
                        .map(|point| f64::from(model.cloud(row)[2 * point + axis]))
                };
                assert!(own().any(|x| x <= found + 1e-6) && own().any(|x| x >= found - 1e-6));
            }
            at += 1;
        }
    }
    assert!(at == places.region().len() && at > model.len());

    let folder = tempfile::tempdir().unwrap();
    let table = |model: &Model, name: &str, rows| {
        let path = folder.path().join(name);
        let options = ExportOptions {
            rows,
            ..Default::default()
        };
        let written = model.export(&path, &options, &mut ());
        written.map(|()| std::fs::read_to_string(path).unwrap())
    };
    for (name, rows, header, length) in [
        ("a.csv", None, "item,x,y,share,region,", at),
        (
            "a.csv",
            Some(ExportRows::Items),
            "item,point0_0,",
            model.len(),
        ),
        ("a.tsv", None, "item\tpoint0_0\t", model.len()),
        ("a.tsv", Some(ExportRows::Places), "item\tx\ty\t", at),
    ] {
        let table = table(&model, name, rows).unwrap();
        assert!(
            table.starts_with(header) && table.lines().count() == length + 1,
            "{table}"
        );
    }
    assert!(table(&model, "a.npz", Some(ExportRows::Places)).is_err());
    assert!(table(&awkward(), "a.csv", Some(ExportRows::Places)).is_err());
    assert_eq!(awkward().place_table().unwrap(), None);
}

#[test]
fn a_place_has_the_name_of_its_region_on_the_overview() {
    let labels = (0..90).map(|item| format!("{}{item}", ["ant", "bee", "cow"][item % 3]));
    let points = (0..90).flat_map(|item| {
        let (turn, radius) = (2.4 * item as f32, (item as f32).sqrt());
        let [x, y] = [[0.0, 0.0], [400.0, 0.0], [200.0, 300.0]][item % 3];
        [x + radius * turn.cos(), y + radius * turn.sin()]
    });
    let geometry = Geometry {
        bounded: true,
        p: 2.0,
        ..Geometry::new(1, 2)
    };
    let model = Model::new(labels, points.collect(), geometry).unwrap();
    let (places, picture) = (
        model.place_table().unwrap().unwrap(),
        model.overview(&Default::default()).unwrap(),
    );
    for (item, region) in places.item.iter().zip(places.region()) {
        assert_eq!(region, &item[..3]);
        assert!(picture.svg().contains(region));
    }
}
