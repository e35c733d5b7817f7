//! A subset is a whole model.

use wasserbed::task::{self, Metric, VectorsOptions};
use wasserbed::{Model, VectorTable};

use crate::support::{brief, fit_distances, graph_of, numbered};

fn saved(model: &Model, items: &[&str]) -> Model {
    let part = Model::from_bytes(&model.subset(items).unwrap().to_bytes()).unwrap();
    assert!(part.labels().iter().eq(items.iter().copied()));
    assert_eq!(part.training(), model.training());
    let [before, after] = [model, &part].map(|model| model.distance(items[0], items[1]).unwrap());
    assert_eq!(before, after);
    part
}

#[test]
fn it_keeps_counts_and_links() {
    let path = graph_of(6, (0..5).map(|node| (node, node + 1)));
    let model = fit_distances(&path, &brief(|_| {})).model;
    let part = saved(&model, &["5", "2", "1", "4"]);
    assert_eq!(part.counts().unwrap(), [1, 2, 2, 2]);
    let found = part.recommend("2", 10).unwrap();
    assert!(found.iter().map(|near| near.item).eq(["4", "5"]));
    assert!(model.subset(&["1", "1"]).is_err() && model.subset(&["9"]).is_err());
}

#[test]
fn it_keeps_the_uses_of_words() {
    let words = Model::from_bytes(include_bytes!("formats/words-2.safetensors")).unwrap();
    let mut items = Vec::from_iter(words.labels().iter().filter(|&word| word != "money0"));
    items.reverse();
    let part = saved(&words, &items);
    for topic in ["money", "river"] {
        let context = format!("{topic}1 bank {topic}2");
        let [before, after] = [&words, &part].map(|model| model.meaning("bank", &context, 1));
        assert_eq!(before.unwrap().points, after.unwrap().points);
    }
}

#[test]
fn it_keeps_vectors_of_every_form() {
    let turn = |item: usize| [(item as f32 / 2.0).cos(), (item as f32 / 2.0).sin()];
    let dense = || VectorTable::dense(numbered(12), (0..12).flat_map(turn).collect());
    let entries = (0..12).flat_map(|row| [0, 1].map(|at| (row as u32, at as u32, turn(row)[at])));
    for (table, metric) in [
        (dense(), Metric::Cosine),
        (dense(), Metric::Euclidean),
        (
            VectorTable::sparse(numbered(12), 2, entries),
            Metric::Cosine,
        ),
    ] {
        let task = VectorsOptions {
            metric: Some(metric),
            standardize: None,
        };
        let trained = task::train_vectors(table.unwrap(), &task, &brief(|_| {}), &mut ());
        let part = saved(&trained.unwrap().model, &["9", "3", "6", "0"]);
        let new = VectorTable::dense(vec!["new".into()], turn(3).into()).unwrap();
        let cloud = task::place(&part, new, &brief(|_| {}), &mut ()).unwrap();
        assert_eq!(part.neighbors(&cloud[..], 1).unwrap()[0].item, "3");
    }
}
