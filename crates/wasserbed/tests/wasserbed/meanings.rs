use std::sync::LazyLock;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::task::{self, Text, WordsOptions};
use wasserbed::{Geometry, Model, PlotOptions, TrainOptions};

use crate::support::{Recorder, brief};

const TOPICS: &str = "money river music fruit metal sport cloth house storm court \
    bread paint train beast plant stone light ocean chess verse";
const A_TOPIC: usize = 20;
const LENGTH: usize = 9;

/// Sentences of one topic each, whose words are its name and a number. `bank` is used three times as
/// often with money as with rivers, `guitar` only with music, and `several` with every topic.
fn words() -> Vec<String> {
    let (topics, mut random) = (
        Vec::from_iter(TOPICS.split(' ')),
        ChaCha8Rng::seed_from_u64(1),
    );
    let mut words = Vec::new();
    for &topic in topics.iter().cycle().take(6000) {
        let word = |_| format!("{topic}{}", random.random_range(0..A_TOPIC));
        let mut sentence = Vec::from_iter((0..LENGTH).map(word));
        let (guest, chance) = match topic {
            "money" => ("bank", 0.75),
            "river" => ("bank", 0.25),
            "music" => ("guitar", 0.5),
            _ => ("", 0.0),
        };
        for (at, guest, chance) in [(4, guest, chance), (0, "several", 0.1)] {
            if random.random_bool(chance) {
                sentence[at] = guest.into();
            }
        }
        words.extend(sentence);
    }
    words
}

fn train_on(words: &[String], change: impl FnOnce(&mut TrainOptions)) -> Model {
    let (mut text, mut options) = (Text::new(true).unwrap(), brief(change));
    (words.chunks(LENGTH)).for_each(|sentence| text.add_sentence(sentence).unwrap());
    (options.dim, options.epochs) = (Some(2), Some(1));
    let trained = task::train_words(text, &WordsOptions::default(), &options, &mut ());
    trained.unwrap().model
}

fn train(change: impl FnOnce(&mut TrainOptions)) -> Model {
    train_on(&words(), change)
}

static MAP: LazyLock<Model> = LazyLock::new(|| train(|options| options.threads = Some(3)));

fn assert_bank_is_divided(model: &Model) {
    let meanings = model.meanings("bank", 3).unwrap();
    assert_eq!(meanings.len(), 2, "{meanings:?}");
    for (meaning, (topic, share)) in meanings.iter().zip([("money", 0.75), ("river", 0.25)]) {
        assert!((meaning.share - share).abs() < 0.07, "{meaning:?}");
        assert!((0.5..=1.0).contains(&meaning.evidence), "{meaning:?}");
        assert!(
            meaning.neighbors.iter().all(|word| word.starts_with(topic)),
            "{meaning:?}"
        );
        let sentence = format!("The {topic}3 of a Bank, by {topic}17.");
        assert_eq!(&model.meaning("bank", &sentence, 3).unwrap(), meaning);
    }
}

#[test]
fn a_words_points_are_shared_among_its_uses_by_how_common_each_is() {
    let saved = Model::from_bytes(&MAP.to_bytes()).unwrap();
    assert!(saved.is_map());
    assert_bank_is_divided(&saved);
    for word in ["guitar", "several"] {
        assert_eq!(saved.meanings(word, 3).unwrap().len(), 1, "{word}");
    }
    let divided = saved.most_divided().unwrap();
    assert!(
        divided[0].0 == "bank" && divided[1].1 == 1.0,
        "{:?}",
        &divided[..3]
    );
    assert_eq!(
        saved.divided_in("a guitar, a bank, a bank").unwrap(),
        ["bank"]
    );
    assert_eq!(saved.meaning("bank", "bank", 1).unwrap().index, 0);
    let unknown = saved.meaning("bank", "nothing known", 1).unwrap_err();
    assert!(unknown.to_string().contains("knows no word"));
}

#[test]
fn shuffled_text_has_no_word_with_several_meanings() {
    let mut words = words();
    words.shuffle(&mut ChaCha8Rng::seed_from_u64(2));
    let model = train_on(&words, |_| {});
    assert_eq!(model.most_divided().unwrap()[0].1, 1.0);
}

#[test]
fn a_meaning_keeps_its_typical_words_in_a_subset_without_them() {
    let part = MAP.subset(&["guitar", "bank"]).unwrap();
    let meanings = part.meanings("bank", 8).unwrap();
    assert!(meanings.iter().all(|meaning| meaning.neighbors.len() == 8));
    assert_eq!(meanings, MAP.meanings("bank", 8).unwrap());
}

#[test]
fn a_map_of_words_is_the_same_on_one_thread() {
    assert_eq!(
        train(|options| options.threads = Some(1)).to_bytes(),
        MAP.to_bytes()
    );
}

#[test]
fn meanings_outlast_more_training_and_more_words() {
    assert_bank_is_divided(&train(|options| options.init = Some(MAP.clone())));
    let mut text = Text::for_model(&MAP).unwrap();
    text.add_text(&"fruit1 fruit2 quince fruit3 fruit4. ".repeat(5))
        .unwrap();
    let grown = task::add_words(
        &MAP,
        text,
        &WordsOptions::default(),
        &brief(|_| {}),
        &mut (),
    );
    let grown = grown.unwrap().model;
    assert!(grown.points().starts_with(MAP.points()));
    assert_bank_is_divided(&grown);
    assert!(grown.meanings("quince", 1).unwrap()[0].neighbors[0].starts_with("fruit"));

    let mut text = Text::for_model(&grown).unwrap();
    text.add_text(&"quince medlar. ".repeat(5)).unwrap();
    let words = WordsOptions::default();
    let again = task::add_words(&grown, text, &words, &brief(|_| {}), &mut ());
    let again = again.unwrap().model;
    let nearest = again.meanings("medlar", 1).unwrap()[0].neighbors[0];
    assert!(nearest == "quince" || nearest.starts_with("fruit"));
}

#[test]
fn a_picture_of_a_map_labels_each_meaning_unless_told_not_to() {
    let mut options = PlotOptions::default();
    let share = format!(
        ">{:.0}%<",
        100.0 * MAP.meanings("bank", 1).unwrap()[1].share
    );
    let labelled = MAP.plot(&["bank"], &options).unwrap();
    assert!(labelled.svg().contains(&share) && labelled.svg().contains(">river"));
    options.blob_labels = Some(0);
    assert!(
        !MAP.plot(&["bank"], &options)
            .unwrap()
            .svg()
            .contains(">river")
    );
}

#[test]
fn only_a_model_in_the_plane_has_meanings() {
    let model = Model::new(["a"], vec![0.0; 6], Geometry::new(2, 3)).unwrap();
    let refusal = model.meanings("a", 3).unwrap_err().to_string();
    assert!(
        refusal.contains("3 dimensions") && refusal.contains("dim"),
        "{refusal}"
    );
}

#[test]
fn unknown_words_of_a_context_and_a_model_that_is_no_map_get_a_warning() {
    let model = Model::new(["a", "b"], vec![0.0, 0.0, 1.0, 1.0], Geometry::new(1, 2)).unwrap();
    let mut recorder = Recorder::default();
    let table = model.meaning_table(&["a"], 1, None, &mut recorder).unwrap();
    assert_eq!(table[0][0].neighbors, ["b"]);
    let indices = model.meaning_indices(&["a", "b"], "a zebra b", &mut recorder);
    assert_eq!(indices.unwrap(), [0, 0]);
    let [no_map, unknown] = &recorder.warnings[..] else {
        panic!("{:?}", recorder.warnings);
    };
    assert!(no_map.contains("is no map") && unknown.ends_with("left out: 1, such as \"zebra\""));
}
