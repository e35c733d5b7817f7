//! Files that releases wrote, which every later one must open. Never remake one. A name ends in 1 if
//! the file is from 8bbad74, and in 2 if it is from 66e90f6, which wrote format 1 for unbounded models.

use std::path::{Path, PathBuf};

use wasserbed::task::{self, GraphOptions, Text, VectorsOptions, WordsOptions};
use wasserbed::{Graph, Model, PairTable, PlotOptions, Result, TrainOptions, VectorTable, Weights};

use crate::support::{brief, chain, digraph};

const TOWNS: [&str; 4] = ["Aachen", "Bonn", "Köln", "Trier"];

fn path(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wasserbed/formats");
    folder.join(name).with_extension("safetensors")
}

/// The model, once it has been through today's format too.
fn open(name: &str) -> Model {
    let old = Model::load(path(name)).unwrap();
    let new = Model::from_bytes(&old.to_bytes()).unwrap();
    assert!(old.format() < 3 && new.format() == 3, "{name}");
    assert_eq!((old.points(), old.counts()), (new.points(), new.counts()));
    assert_eq!(old.training(), new.training());
    new
}

/// Adds an item `new` that belongs beside `old`, whose vector is `vector`.
fn add_beside(model: &Model, old: &str, new: &str, vector: &[f32]) -> Result<Model> {
    let (labels, options) = (vec![old.into(), new.into()], TrainOptions::default());
    let trained = match model.task().unwrap() {
        "graph" => {
            let edge = Graph::new(labels, [(0, 1, 1.0)], Weights::Ignore)?;
            task::add_graph(model, &edge, &options, &mut ())
        }
        "pairs" => task::add_pairs(
            model,
            &PairTable::new(labels, [(0, 1, 0.1)])?,
            &options,
            &mut (),
        ),
        "words" => {
            let mut text = Text::for_model(model)?;
            (0..6).try_for_each(|_| text.add_sentence(&labels))?;
            task::add_words(model, text, &WordsOptions::default(), &options, &mut ())
        }
        _ => {
            let table = VectorTable::dense(vec![new.into()], vector.into())?;
            task::add_vectors(model, table, &options, &mut ())
        }
    };
    Ok(trained?.model)
}

#[test]
fn a_model_of_each_format_and_task_is_searched_drawn_and_added_to() {
    let mut sparse = vec![0.0; 1000];
    (sparse[0], sparse[100]) = (1.0, 0.9);
    let (ring, animals) = (["n1", "n7"].as_slice(), ["dog", "cow", "hen"].as_slice());
    for (name, item, nearest) in [
        ("graph-1", "n0", ring),
        ("pairs-1", "n0", ring),
        ("links-1", "n0", ring),
        ("words-1", "cat", animals),
        ("vectors-1", "n0", ring),
        ("graph-2", "n0", ring),
        ("pairs-2", "n0", ring),
        ("links-2", "n0", ring),
        ("kinds-2", "user:0", &["user:2"]),
        ("graph-map-2", "n0", &["n1", "n2", "n6", "n7"]),
        ("pairs-map-2", "n0", &["n1", "n2"]),
        ("words-2", "money0", &["money"]),
        ("words-3d-2", "cat", animals),
        ("vectors-2", "east", &["north"]),
        ("exact-2", "n0", ring),
        ("sparse-2", "1", &["2", "8"]),
    ] {
        let model = open(name);
        let found = model.neighbors(item, 1).unwrap()[0].item;
        assert!(
            nearest.iter().any(|near| found.starts_with(near)),
            "{name}: {found}"
        );
        let picture = model.plot(&[item], &PlotOptions::default()).unwrap();
        assert!(picture.svg().contains(item), "{name}");

        let new = if name == "kinds-2" { "film:new" } else { "new" };
        let vector = if name == "sparse-2" {
            &sparse[..]
        } else {
            &[1.0, 0.05]
        };
        let grown = add_beside(&model, item, new, vector).expect(name);
        assert!(grown.points().starts_with(model.points()), "{name}");
        assert_eq!(grown.is_map(), model.is_map(), "{name}");
        let near = grown.neighbors(new, model.len() / 2).unwrap();
        assert!(
            near.iter().any(|near| near.item == item),
            "{name}: {near:?}"
        );
    }
}

#[test]
fn format_1_keeps_its_distances_and_its_record() {
    for (name, points, distance) in [("model-1", 3, 199.939), ("checkpoint-1", 2, 200.054)] {
        let model = open(name);
        assert!(model.labels().iter().eq(TOWNS));
        assert_eq!(model.counts(), Some(&[1, 2, 2, 1][..]));
        assert_eq!(
            (model.task(), Weights::of(&model)),
            (Some("graph"), Weights::Lengths)
        );
        assert_eq!(model.training().run.as_ref().unwrap().points, points);
        assert_eq!(model.training().other["compactness"], 0.0);
        assert!((model.distance("Aachen", "Trier").unwrap() - distance).abs() < 0.02);
    }
}

#[test]
fn format_2_keeps_its_bound_its_senses_and_its_links() {
    let words = open("words-2");
    assert!(words.is_map());
    assert!((words.distance("bank", "money0").unwrap() - 0.93529).abs() < 1e-3);
    for topic in ["money", "river"] {
        let meaning = words.meaning("bank", &format!("{topic}1 bank {topic}2"), 1);
        assert!(meaning.unwrap().neighbors[0].starts_with(topic));
    }
    let films = open("kinds-2");
    let unseen = Vec::from_iter(
        films
            .recommend("user:0", 9)
            .unwrap()
            .iter()
            .map(|near| near.item),
    );
    assert_eq!(unseen, ["film:5", "film:3", "film:4"]);
}

#[test]
fn format_2_gains_its_components_from_its_links() {
    let [whole, two] = [
        open("pieces-2"),
        Model::load_items(path("pieces-2"), &["a", "x"]).unwrap(),
    ];
    assert!((whole.distance("a", "c").unwrap() - 2.0).abs() < 0.1);
    assert!(
        whole.distance("a", "x").unwrap().is_infinite()
            && two.distance("a", "x").unwrap().is_infinite()
    );
}

#[test]
fn paths_that_ignored_directions_are_neither_resumed_nor_added_to() {
    let (graph, (options, _copy)) = (digraph(chain(0..5)), resuming("run-directed-2", 20));
    let resumed = task::train_graph(&graph, &GraphOptions::default(), &options, &mut ());
    assert!(resumed.unwrap_err().cause.contains("no longer has"));
    let added = task::add_graph(
        &open("run-directed-2"),
        &digraph(chain(0..6)),
        &brief(|_| ()),
        &mut (),
    );
    assert!(added.unwrap_err().cause.contains("directions"));
}

/// Options that resume a copy of a checkpoint, which lasts as long as the file that is returned.
fn resuming(name: &str, epochs: usize) -> (TrainOptions, tempfile::TempPath) {
    let copy = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::copy(path(name), &copy).unwrap();
    let options = brief(|options| {
        (options.points, options.dim, options.epochs) = (Some(2), Some(2), Some(epochs));
        (options.checkpoint, options.resume) = (Some(copy.to_path_buf()), true);
    });
    (options, copy)
}

/// The vectors of the checkpoints: eight around a circle, to four digits.
#[expect(clippy::approx_constant)]
fn circle() -> VectorTable {
    let x = 0.7071;
    let values = [
        1.0, 0.0, x, x, 0.0, 1.0, -x, x, -1.0, 0.0, -x, -x, -0.0, -1.0, x, -x,
    ];
    VectorTable::dense((0..8).map(|at| format!("n{at}")).collect(), values.into()).unwrap()
}

#[test]
fn an_old_checkpoint_resumes_if_its_recipe_is_still_ours() {
    let roads = [(2, 1, 25.0), (1, 3, 110.0), (2, 0, 65.0)];
    let graph = Graph::new(TOWNS.map(Into::into).into(), roads, Weights::Lengths).unwrap();
    let (options, _copy) = resuming("checkpoint-1", 1000);
    let trained = task::train_graph(&graph, &GraphOptions::default(), &options, &mut ()).unwrap();
    assert!(trained.report.figures.fit.unwrap().distortion.unwrap() < 0.01);
}

#[test]
fn a_checkpoint_of_a_recipe_that_is_gone_is_a_start() {
    let train =
        |options| task::train_vectors(circle(), &VectorsOptions::default(), &options, &mut ());
    let (options, _copy) = resuming("run-plane-1", 2000);
    let afresh = TrainOptions {
        resume: false,
        ..options.clone()
    };
    assert!(
        train(afresh)
            .unwrap_err()
            .cause
            .contains("holds an unfinished run")
    );
    let message = train(options).unwrap_err().to_string();
    assert!(
        message.contains("no longer has") && message.ends_with("`init`"),
        "{message}"
    );
    let model = train(brief(|options| options.init = Some(open("run-plane-1"))))
        .unwrap()
        .model;
    assert!(!model.is_map() && ["n1", "n7"].contains(&model.neighbors("n0", 1).unwrap()[0].item));

    let (options, _copy) = resuming("run-map-2", 4000);
    assert!(train(options).unwrap_err().cause.contains("no longer has"));
    let trained = train(brief(|options| options.init = Some(open("run-map-2"))));
    assert!(trained.unwrap().model.is_map());
}
