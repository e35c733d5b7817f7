use std::io::{self, Write};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use wasserbed::{Error, ErrorKind, Geometry, Model, output};

use crate::support::numbered;

const LABELS: [&str; 4] = ["Kind", "", "東京\n\0", "</script>"];

fn small() -> Model {
    Model::new(
        LABELS,
        (0..24).map(|at| (at * at % 7) as f32).collect(),
        Geometry::new(3, 2),
    )
    .unwrap()
}

/// A file with only what the format requires, as another program would write it.
fn foreign(description: &str, points: [f32; 2], offsets: [u64; 3]) -> wasserbed::Result<Model> {
    labelled("aé", description, points, offsets)
}

fn labelled(
    text: &str,
    description: &str,
    points: [f32; 2],
    offsets: [u64; 3],
) -> wasserbed::Result<Model> {
    let tensors = [
        (
            "points",
            TensorView::new(Dtype::F32, vec![2, 1, 1], bytemuck::cast_slice(&points)),
        ),
        (
            "label_bytes",
            TensorView::new(Dtype::U8, vec![text.len()], text.as_bytes()),
        ),
        (
            "label_offsets",
            TensorView::new(Dtype::U64, vec![3], bytemuck::cast_slice(&offsets)),
        ),
    ];
    let metadata = [("wasserbed".into(), description.into())].into();
    Model::from_bytes(
        &safetensors::serialize(
            tensors.map(|(name, view)| (name, view.unwrap())),
            Some(metadata),
        )
        .unwrap(),
    )
}

#[test]
fn a_model_comes_back_whole_and_opens_as_safetensors() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    small().save(&path).unwrap();
    let loaded = Model::load(&path).unwrap();
    assert!(loaded.labels().iter().eq(LABELS));
    assert_eq!(
        (loaded.points(), loaded.geometry()),
        (small().points(), small().geometry())
    );
    let bytes = std::fs::read(&path).unwrap();
    assert_eq!(
        SafeTensors::deserialize(&bytes)
            .unwrap()
            .tensor("points")
            .unwrap()
            .shape(),
        [4, 3, 2]
    );
}

#[test]
fn files_from_other_programs_are_read_or_refused_clearly() {
    let sound = r#"{"format": 1, "ground": "euclidean", "p": 1, "reg": 0.1, "scale": 2}"#;
    assert!(
        (foreign(sound, [1.0, 4.0], [0, 1, 3])
            .unwrap()
            .distance("a", "é")
            .unwrap()
            - 6.0)
            .abs()
            < 1e-5
    );
    for (result, cause) in [
        (
            foreign(r#"{"format": 4}"#, [1.0, 4.0], [0, 1, 3]),
            "newer version",
        ),
        (
            foreign(&sound.replace("0.1", "-1"), [1.0, 4.0], [0, 1, 3]),
            "`reg` must be",
        ),
        (foreign(sound, [1.0, f32::NAN], [0, 1, 3]), "NaN"),
        (foreign(sound, [1.0, 4.0], [0, 2, 3]), "UTF-8 label"),
        (foreign(sound, [1.0, 4.0], [0, 9, 3]), "UTF-8 label"),
        (
            labelled("aa", sound, [1.0, 4.0], [0, 1, 2]),
            "two items have the label",
        ),
    ] {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn no_cut_or_flipped_bit_is_misread() {
    let bytes = small().to_bytes();
    for at in 0..bytes.len() {
        assert!(Model::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
        for bit in 0..8 {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << bit;
            assert!(
                Model::from_bytes(&flipped)
                    .ok()
                    .is_none_or(|model| model.to_bytes() == bytes),
                "byte {at}"
            );
        }
    }
}

#[test]
fn a_query_checks_the_clouds_that_it_reads_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let model = Model::new(
        numbered(3000),
        (0..96_000).map(|at| at as f32).collect(),
        Geometry::new(8, 4),
    )
    .unwrap();
    let mut bytes = model.to_bytes();
    let last = bytes
        .windows(4)
        .rposition(|window| window == 95_999_f32.to_le_bytes())
        .unwrap();
    bytes[last] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    let found = Model::load_items(&path, &["700", "3"])
        .unwrap()
        .distance("700", "3")
        .unwrap();
    assert_eq!(found, model.distance("3", "700").unwrap());
    for result in [Model::load_items(&path, &["2999"]), Model::load(&path)] {
        assert!(result.unwrap_err().to_string().contains("checksum"));
    }
}

#[test]
fn an_unknown_item_suggests_its_other_case_and_near_spellings() {
    for (asked, wanted) in [
        ("kind", vec!["Kind"]),
        ("Knid", vec!["Kind"]),
        ("zebra", vec![]),
    ] {
        assert!(
            matches!(small().index(asked), Err(Error { kind: ErrorKind::UnknownItem(suggestions), .. }) if suggestions == wanted)
        );
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    output::write_bytes(&path, "old").unwrap();
    let failure = output::write(&path, |writer| {
        writer.write_all(&[0; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(failure.unwrap_err().to_string().contains("cannot write"));
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_loaded_model_outlives_its_file() {
    const WORDS: &[u8] = include_bytes!("formats/words-2.safetensors");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, WORDS).unwrap();
    let expected = Model::load_mapped(&file).unwrap().to_bytes();
    let model = Model::load(&file).unwrap();
    for other in [&vec![7; WORDS.len()][..], &[]] {
        std::fs::write(&file, other).unwrap();
        assert_eq!(model.to_bytes(), expected);
    }
}
