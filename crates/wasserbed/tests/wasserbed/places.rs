//! Everything shows the places that a map stores.

use bytemuck::cast_slice;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use wasserbed::eval::{self, NeighborsOptions};
use wasserbed::{Class, ExportOptions, Geometry, Model, PlotOptions, VectorTable};

use crate::support::Recorder;

const MIDDLES: [(&str, [f32; 2]); 3] = [
    ("money", [0.0, 0.0]),
    ("river", [400.0, 0.0]),
    ("music", [200.0, 300.0]),
];

/// The tensors of a map of 8 points an item.
#[derive(Clone, Default)]
struct Planted {
    labels: Vec<String>,
    points: Vec<f32>,
    places: Vec<u16>,
    offsets: Vec<u64>,
    evidence: Vec<f32>,
    novelty: Vec<f32>,
}

impl Planted {
    /// Twenty items of each topic, and then some that are divided, overflow or unplaced.
    fn new() -> Self {
        let mut map = Self {
            offsets: vec![0],
            ..Self::default()
        };
        let [money, river, music] = MIDDLES.map(|middle| middle.1);
        for item in 0..60 {
            let (topic, [x, y]) = MIDDLES[item % 3];
            let (turn, radius) = (2.4 * item as f32, 2.0 * (item as f32).sqrt());
            let at = [x + radius * turn.cos(), y + radius * turn.sin()];
            map.push(&format!("{topic}{}", item / 3), &[(at, 8)], &[1.0]);
        }
        map.push("pitch", &[(music, 4), (river, 4)], &[1.0, 0.625]);
        map.push("note", &[(music, 4), (money, 4)], &[1.0, 0.875]);
        map.push(
            "bank",
            &[(money, 4), (river, 3), (music, 1)],
            &[0.875, 0.75],
        );
        map.push("cash", &[(money, 5), (river, 3)], &[1.0]);
        map.push("zero", &[([9000.0, 0.0], 8)], &[]);
        map.push("nil", &[([9000.0, 0.0], 8)], &[]);
        map
    }

    fn push(&mut self, label: &str, places: &[([f32; 2], usize)], evidence: &[f32]) {
        for (&([x, y], size), number) in places.iter().zip(0..) {
            (self.points).extend((0..size).flat_map(|point| [x + point as f32 / 8.0, y]));
            self.places.extend(vec![number; size]);
        }
        self.evidence.extend(evidence);
        self.offsets.push(self.evidence.len() as u64);
        self.novelty.push(self.labels.len() as f32 / 128.0);
        self.labels.push(label.into());
    }

    fn read(&self) -> wasserbed::Result<Model> {
        let (items, text) = (self.labels.len(), self.labels.concat());
        let ends = Vec::from_iter((0..=items).map(|at| self.labels[..at].concat().len() as u64));
        let flat = |dtype: Dtype, bytes| {
            let length = <[u8]>::len(bytes) * 8 / dtype.bitsize();
            TensorView::new(dtype, vec![length], bytes)
        };
        let shape = vec![items, self.places.len() / items];
        let tensors = [
            (
                "points",
                TensorView::new(Dtype::F32, vec![items, 8, 2], cast_slice(&self.points)),
            ),
            (
                "point_places",
                TensorView::new(Dtype::U16, shape, cast_slice(&self.places)),
            ),
            ("label_bytes", flat(Dtype::U8, text.as_bytes())),
            ("label_offsets", flat(Dtype::U64, cast_slice(&ends))),
            (
                "evidence_offsets",
                flat(Dtype::U64, cast_slice(&self.offsets)),
            ),
            ("evidence", flat(Dtype::F32, cast_slice(&self.evidence))),
            ("novelty", flat(Dtype::F32, cast_slice(&self.novelty))),
        ];
        let description = r#"{"format": 3, "ground": "euclidean", "bounded": true, "p": 2, "reg": 0.05, "scale": 1}"#;
        let metadata = [("wasserbed".into(), description.into())].into();
        let tensors = tensors.map(|(name, view)| (name, view.unwrap()));
        Model::from_bytes(&safetensors::serialize(tensors, Some(metadata)).unwrap())
    }
}

fn map() -> Model {
    Planted::new().read().unwrap()
}

fn shares(model: &Model, item: &str) -> Vec<(f64, f32)> {
    let meanings = model.meanings(item, 1).unwrap();
    meanings.iter().map(|it| (it.share, it.evidence)).collect()
}

#[test]
fn overflow_is_no_meaning() {
    let map = map();
    assert_eq!(shares(&map, "bank"), [(0.5, 0.875), (0.375, 0.75)]);
    assert_eq!(shares(&map, "cash"), [(0.625, 1.0)]);
    let divided = map.most_divided().unwrap();
    let first = [
        ("note", 2.0),
        ("pitch", 2.0),
        ("bank", 1.96),
        ("money0", 1.0),
    ];
    assert_eq!(divided[..4], first);
    assert_eq!(divided[64..], [("zero", 0.0), ("nil", 0.0)]);
    assert_eq!(map.divided_in("cash zero bank").unwrap(), ["bank"]);
    assert_eq!(map.meaning("bank", "river1 river2", 1).unwrap().index, 1);
    assert_eq!(map.meaning("cash", "river1 river2", 1).unwrap().index, 0);
    let [bank, cash] = map.explain("bank", "cash").unwrap().places.unwrap();
    let overflow = bank.iter().chain(&cash).map(|place| place.overflow);
    assert!(overflow.eq([false, false, true, false, true]));
    assert_eq!((bank[1].share, bank[1].evidence), (0.375, 0.75));
}

#[test]
fn a_file_a_subset_and_other_clouds_keep_the_places() {
    let map = map();
    let part = map.subset(&["zero", "bank"]).unwrap();
    let part = Model::from_bytes(&part.to_bytes()).unwrap();
    assert_eq!(shares(&part, "bank"), shares(&map, "bank"));
    assert_eq!(part.unplaced(), ["zero"]);
    assert_eq!(part.novelty(), [64.0 / 128.0, 62.0 / 128.0]);
    let moved = map.points().iter().map(|x| x + 1.0).collect();
    let moved = map.with_clouds(moved, *map.geometry()).unwrap();
    assert_eq!(shares(&moved, "bank"), shares(&map, "bank"));
}

#[test]
fn an_old_map_is_untested_and_a_subset_cannot_change_its_places() {
    let old = Model::from_bytes(include_bytes!("formats/graph-map-2.safetensors")).unwrap();
    let (items, mut recorder) = (Vec::from_iter(old.labels().iter()), Recorder::default());
    let table = old.meaning_table(&items, 1, None, &mut recorder).unwrap();
    assert!(table.iter().flatten().all(|it| it.evidence == 0.0));
    assert!(matches!(&recorder.warnings[..], [only] if only.contains("never tested")));
    assert!(old.unplaced().is_empty());

    // Alone, the last item would be as wide as its map, and its points would be apart.
    let points = [0.0, 0.0, 0.0, 1.0, 900.0, 900.0, 900.0, 901.0];
    let plane = Model::new(["a", "b"], points.into(), Geometry::new(2, 2)).unwrap();
    assert_eq!(shares(&plane.subset(&["b"]).unwrap(), "b"), [(1.0, 0.0)]);
}

#[test]
fn damaged_places_are_refused() {
    let damages: [fn(&mut Planted); 7] = [
        |map| map.places.truncate(66 * 7),
        |map| map.places[..8].fill(3),
        |map| map.offsets.swap(1, 2),
        |map| map.offsets[66] += 1,
        |map| map.evidence[0] = f32::NAN,
        |map| map.novelty[0] = 1.5,
        |map| map.novelty.truncate(3),
    ];
    for damage in damages {
        let mut map = Planted::new();
        damage(&mut map);
        assert!(map.read().unwrap_err().to_string().contains("is damaged"));
    }
}

#[test]
fn an_unplaced_item_is_no_answer_and_has_none() {
    let (map, options) = (map(), PlotOptions::default());
    assert_eq!(
        (map.unplaced(), map.info().unplaced),
        (vec!["zero", "nil"], 2)
    );
    assert_eq!(map.neighbors("bank", 100).unwrap().len(), 63);
    assert_eq!(map.neighbors(map.cloud(64), 100).unwrap().len(), 64);
    let mut recorder = Recorder::default();
    let table = map.neighbor_table(None, 3, None, &mut recorder).unwrap();
    assert!(table[63].len() == 3 && table[64].is_empty());
    let table = map
        .meaning_table(&["zero"], 3, None, &mut recorder)
        .unwrap();
    assert!(table[0].is_empty());
    assert!(recorder.warnings.len() == 2 && recorder.notes.matches("unplaced").count() == 2);
    for refusal in [
        map.neighbors("zero", 1).unwrap_err(),
        map.meaning("zero", "bank", 1).unwrap_err(),
        map.explain("bank", "zero").unwrap_err(),
        map.plot(&["bank", "zero"], &options).unwrap_err(),
        map.average(&["zero"], None).unwrap_err(),
    ] {
        assert!(refusal.to_string().contains("\"zero\" is unplaced"));
    }
    assert_eq!(map.embed("bank zero").unwrap().unknown, ["zero"]);

    let labels = Vec::from_iter(map.labels().iter().map(String::from));
    let vectors = VectorTable::dense(labels, map.points().into()).unwrap();
    let score = eval::neighbors(&map, &vectors, &NeighborsOptions::default(), &mut ()).unwrap();
    assert_eq!((score.found, score.total), (64, 66));
}

#[test]
fn unplaced_items_change_no_picture() {
    let (map, options) = (map(), PlotOptions::default());
    let placed = map.subset(&Planted::new().labels[..64]).unwrap();
    let [with, without] = [&map, &placed].map(|model| {
        let (name, items) = (
            "all".into(),
            model.labels().iter().skip(40).map(String::from).collect(),
        );
        [
            model.overview(&options).unwrap(),
            model.plot(&["bank"], &options).unwrap(),
            model
                .plot_classes(&[Class { name, items }], &options)
                .unwrap(),
        ]
    });
    assert!(with.iter().zip(&without).all(|(a, b)| a.svg() == b.svg()));
    assert!(
        with[0].warnings[0]
            .text
            .starts_with("unplaced items, left out: 2")
    );

    let none = map.subset(&["zero"]).unwrap();
    assert!(none.overview(&options).is_err() && none.explore(None, &options).is_err());
    assert_eq!(none.place_table().unwrap().unwrap().item, ["zero"]);
}

#[test]
fn a_picture_names_every_meaning_and_draws_overflow_hollow() {
    let (map, options) = (map(), PlotOptions::default());
    let picture = map
        .plot(&["bank", "cash", "note", "river0"], &options)
        .unwrap();
    let at = |text: &str| picture.svg().find(&format!(">{text}<")).expect(text);
    assert!(at("50% bank") < at("38% bank") && at("62% cash") < at("50% note"));
    assert!(!picture.svg().contains("12% bank") && !picture.svg().contains("38% cash"));
    let is_hollow = |items: &[&str]| {
        let picture = map.plot(items, &options).unwrap();
        ["hollow", r#"stroke-width="1.2""#].map(|sign| picture.svg().contains(sign))
    };
    assert_eq!(
        [is_hollow(&["cash"]), is_hollow(&["note"])],
        [[true; 2], [false; 2]]
    );
    assert!(map.overview(&options).unwrap().svg().contains("hollow"));
}

#[test]
fn a_table_has_every_place_and_every_unplaced_item() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("places.csv");
    map()
        .export(&path, &ExportOptions::default(), &mut ())
        .unwrap();
    let table = std::fs::read_to_string(path).unwrap();
    assert!(table.starts_with(
        "item,x,y,share,region,evidence,novelty,overflow,region_id,finest_region_id\n"
    ));
    let bank = table
        .lines()
        .filter(|line| line.starts_with("bank,"))
        .map(|line| {
            let cells = Vec::from_iter(line.split(','));
            [3, 5, 6, 7].map(|at| cells[at]).join(" ")
        });
    assert!(bank.eq([
        "0.5 0.875 0.484375 false",
        "0.375 0.75 0.484375 false",
        "0.125 0 0.484375 true",
    ]));
    assert!(table.contains("\nzero,,,1,,0,0.5,false,,\n"), "{table}");
}

#[test]
fn copies_change_neither_the_frame_nor_the_regions() {
    let (map, mut many) = (map(), Planted::new());
    let original = [map.cloud(5)[0], map.cloud(5)[1]];
    (0..2000).for_each(|copy| {
        many.push(&format!("copy{copy}"), &[(original, 8)], &[1.0]);
        many.novelty[66 + copy] = 0.0;
    });
    let many = many.read().unwrap();
    assert!(
        many.overview(&PlotOptions::default())
            .unwrap()
            .warnings
            .len()
            == 1
    );
    let places = many.place_table().unwrap().unwrap();
    let regions = std::collections::HashSet::<_>::from_iter(places.region().take(60));
    assert!(regions.len() == 3 && !regions.contains(""), "{regions:?}");
}
