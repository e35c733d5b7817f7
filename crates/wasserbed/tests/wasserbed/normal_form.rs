//! A label is found however its accents are encoded.

use wasserbed::task::{self, Text, Tokens, WordsOptions};
use wasserbed::{Geometry, Graph, Model, Weights};

use crate::support::brief;

const SPELLINGS: [&str; 2] = ["Z\u{FC}rich", "Zu\u{308}rich"];

fn model_of(labels: &[&str]) -> Model {
    let points = (0..labels.len()).map(|row| row as f32).collect();
    Model::new(labels, points, Geometry::new(1, 1)).unwrap()
}

#[test]
fn either_spelling_finds_the_item_before_and_after_the_index_is_built() {
    for stored in SPELLINGS {
        let (model, file) = (model_of(&["Bern", stored]), tempfile::tempdir().unwrap());
        let path = file.path().join("model");
        model.save(&path).unwrap();
        for typed in SPELLINGS.repeat(10) {
            assert_eq!(model.index(typed).unwrap(), 1);
            assert_eq!(&model.subset(&[typed]).unwrap().labels()[0], stored);
            let two = Model::load_items(&path, &["Bern", typed]).unwrap();
            assert_eq!(two.distance("Bern", typed).unwrap(), 1.0);
        }
        assert_eq!(model.labels().find("Zurich"), None);
    }
}

#[test]
fn a_model_with_both_spellings_reaches_each_and_grows() {
    let model = Model::from_bytes(&model_of(&SPELLINGS).to_bytes()).unwrap();
    let edge = |old: &str| {
        Graph::new(
            vec![old.into(), "Bern".into()],
            [(0, 1, 1.0)],
            Weights::Ignore,
        )
    };
    let grow = |model: &Model| {
        let edge = edge(SPELLINGS[0]).unwrap();
        let grown = task::add_graph(model, &edge, &brief(|_| ()), &mut ());
        grown.unwrap().model
    };
    let grown = grow(&model);
    assert_eq!(SPELLINGS.map(|it| grown.index(it).unwrap()), [0, 1]);
    assert_eq!(grow(&model_of(&SPELLINGS[1..])).len(), 2);
}

#[test]
fn tokens_of_either_spelling_are_one_word() {
    let filled = |text: Text, other: &str| {
        let mut text = text.with_tokens(Some(Tokens::Spaces));
        for spelling in SPELLINGS.repeat(3) {
            text.add_text(&format!("{spelling} {other}")).unwrap();
            text.add_sentence([spelling, other]).unwrap();
        }
        text
    };
    let (words, options) = (WordsOptions::default(), brief(|_| ()));
    let text = filled(Text::new(false).unwrap(), "Bern");
    let trained = task::train_words(text, &words, &options, &mut ());
    assert_eq!(trained.unwrap().model.len(), 2);

    let old = model_of(&[SPELLINGS[1], "Bern"]);
    let text = filled(Text::for_model(&old).unwrap(), "Basel");
    let grown = task::add_words(&old, text, &words, &options, &mut ());
    assert!((grown.unwrap().model.labels().iter()).eq([SPELLINGS[1], "Bern", "Basel"]));
}
