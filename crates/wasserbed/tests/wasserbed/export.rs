use std::io::Read;

use wasserbed::{ExportOptions, Geometry, Model, tsv_cell};

fn exported(name: &str, features: Option<usize>) -> wasserbed::Result<Vec<u8>> {
    let model = Model::new(
        ["é", "=1+1"],
        vec![0.5, -1.0, 0.1, 3.0],
        Geometry::new(2, 1),
    )
    .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut options = ExportOptions::default();
    options.features = features;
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
        exported("a.csv", None)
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
