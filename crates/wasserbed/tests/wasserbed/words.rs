use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::task::{self, Recipe, Text, WordsOptions};
use wasserbed::{Error, ErrorKind, Geometry, Model, Observer, Result, TrainOptions, eval};

use crate::support::{Recorder, brief};

const TOPICS: [&str; 4] = [
    "cat dog cow hen pig fox owl bee",
    "red blue green pink grey teal gold tan",
    "one two six ten four five nine three",
    "oak elm ash fir yew pine lime palm",
];
const RECIPES: [Recipe; 2] = [Recipe::Default, Recipe::Paper];

/// Each sentence is six words of one topic.
fn sentences(count: usize) -> impl Iterator<Item = Vec<&'static str>> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(move |at| {
        let words: Vec<_> = TOPICS[at % TOPICS.len()].split(' ').collect();
        (0..6)
            .map(|_| words[random.random_range(0..words.len())])
            .collect()
    })
}

fn corpus(count: usize) -> Text {
    let mut text = Text::new(true).unwrap();
    sentences(count).for_each(|sentence| text.add_sentence(sentence).unwrap());
    text
}

fn text_of(prose: &str) -> Text {
    let mut text = Text::new(true).unwrap();
    text.add_text(prose).unwrap();
    text
}

fn with(change: impl FnOnce(&mut WordsOptions)) -> WordsOptions {
    let mut words = WordsOptions::default();
    change(&mut words);
    words
}

fn small(change: impl FnOnce(&mut TrainOptions)) -> TrainOptions {
    brief(|options| {
        (options.points, options.epochs) = (Some(4), Some(4));
        change(options);
    })
}

fn train(
    text: Text,
    words: &WordsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Model> {
    task::train_words(text, words, options, observer).map(|trained| trained.model)
}

fn topic_of(word: &str) -> Option<usize> {
    TOPICS
        .iter()
        .position(|topic| topic.split(' ').any(|other| other == word))
}

fn nearest_topics(model: &Model, word: &str) -> Vec<Option<usize>> {
    let neighbors = model.neighbors(word, 5).unwrap();
    neighbors
        .iter()
        .map(|neighbor| topic_of(neighbor.item))
        .collect()
}

#[test]
fn both_recipes_bring_the_words_of_a_topic_together() {
    for recipe in RECIPES {
        let model = train(
            corpus(800),
            &with(|words| words.recipe = Some(recipe)),
            &small(|_| {}),
            &mut (),
        )
        .unwrap();
        assert_eq!(model.len(), 32);
        for word in model.labels().iter() {
            assert_eq!(
                nearest_topics(&model, word),
                [topic_of(word); 5],
                "{recipe}: {word}"
            );
        }
    }
}

#[test]
fn the_vocabulary_follows_case_min_count_and_max_vocab() {
    let labels = |lowercase: bool, min_count: u64, max_vocab: Option<usize>| {
        let mut text = Text::new(lowercase).unwrap();
        text.add_text("Été, été; b a b. A b c!").unwrap();
        text.add_sentence(["C#", "b"]).unwrap();
        let words = with(|words| (words.min_count, words.max_vocab) = (min_count, max_vocab));
        let model = train(text, &words, &small(|_| {}), &mut ()).unwrap();
        assert_eq!(model.counts().unwrap()[0], 4);
        model.labels().iter().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels(true, 1, None), "b a été c c#");
    assert_eq!(labels(true, 2, None), "b a été");
    assert_eq!(labels(true, 1, Some(2)), "b a");
    assert_eq!(labels(false, 1, None), "b A C# a c Été été");
}

#[test]
fn a_corpus_that_cannot_teach_is_refused_with_its_cause() {
    for recipe in RECIPES {
        let words = with(|words| words.recipe = Some(recipe));
        for (prose, cause) in [
            (" ... \n".into(), "empty"),
            ("each word comes once".into(), "lower `min_count`"),
            ("yes\nno\n".repeat(9), "share a sentence"),
            ("ha ".repeat(9), "two different words"),
        ] {
            let error = train(text_of(&prose), &words, &small(|_| {}), &mut ()).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn extreme_corpora_and_options_still_give_a_model() {
    let changes: [fn(&mut WordsOptions); 4] = [
        |words| words.window = Some(1000),
        |words| words.sample = Some(1e-30),
        |words| words.sample = Some(0.0),
        |words| words.max_cooccurrences = 1,
    ];
    for (recipe, change) in RECIPES
        .into_iter()
        .flat_map(|recipe| changes.map(|change| (recipe, change)))
    {
        let mut words = with(change);
        words.recipe = Some(recipe);
        let model = train(
            text_of(&"tick tock ".repeat(5)),
            &words,
            &small(|_| {}),
            &mut (),
        )
        .unwrap();
        assert!(model.distance("tick", "tock").unwrap().is_finite());
    }
}

#[test]
fn reaching_the_cap_on_counts_is_reported() {
    let mut recorder = Recorder::default();
    let words = with(|words| words.max_cooccurrences = 150);
    train(corpus(200), &words, &small(|_| {}), &mut recorder).unwrap();
    assert!(
        recorder.notes.contains("within 150") && recorder.advised.contains(&"max_cooccurrences"),
        "{}",
        recorder.notes
    );
}

#[test]
fn a_resumed_run_on_other_threads_ends_in_the_same_points() {
    for recipe in RECIPES {
        let folder = tempfile::tempdir().unwrap();
        let words = with(|words| words.recipe = Some(recipe));
        let mut options = small(|options| (options.epochs, options.threads) = (Some(40), Some(1)));
        let unbroken = train(corpus(400), &words, &options, &mut ()).unwrap();
        (options.checkpoint, options.threads) = (Some(folder.path().join("run")), Some(3));
        let mut stopper = Recorder {
            stop_after: Some(1),
            ..Recorder::default()
        };
        let stopped = train(corpus(400), &words, &options, &mut stopper);
        assert!(matches!(
            stopped,
            Err(Error {
                kind: ErrorKind::Interrupted(Some(_)),
                ..
            })
        ));

        assert_eq!(stopper.losses.len(), 1);

        options.resume = true;
        let refusal = |text, words: &WordsOptions| {
            train(text, words, &options, &mut ())
                .unwrap_err()
                .to_string()
        };
        assert!(refusal(corpus(401), &words).contains("the input has changed"));
        let mut wider = words.clone();
        wider.window = Some(3);
        assert!(refusal(corpus(400), &wider).contains("window was not set and is now 3"));
        assert_eq!(
            train(corpus(400), &words, &options, &mut ())
                .unwrap()
                .points(),
            unbroken.points()
        );
    }
}

#[test]
fn added_words_land_in_their_topics_and_old_clouds_stay() {
    for recipe in RECIPES {
        let model = train(
            corpus(800),
            &with(|words| words.recipe = Some(recipe)),
            &small(|_| {}),
            &mut (),
        )
        .unwrap();
        let add = |prose: &str, observer: &mut dyn Observer| {
            let mut text = Text::for_model(&model).unwrap();
            text.add_text(&prose.repeat(5)).unwrap();
            task::add_words(
                &model,
                text,
                &WordsOptions::default(),
                &TrainOptions::default(),
                observer,
            )
        };
        let mut recorder = Recorder::default();
        let grown = add(
            "Cat Yak dog hen. Oak birch elm fir. Foo bar.\n",
            &mut recorder,
        )
        .unwrap();
        assert_eq!(grown.report.figures.added, Some(2));
        assert!(
            recorder.notes.contains("left out 2 new words"),
            "{}",
            recorder.notes
        );
        assert!(grown.model.points().starts_with(model.points()));
        assert_eq!(
            nearest_topics(&grown.model, "yak"),
            [topic_of("cat"); 5],
            "{recipe}"
        );
        assert_eq!(
            nearest_topics(&grown.model, "birch"),
            [topic_of("oak"); 5],
            "{recipe}"
        );
        assert!(
            add("cat dog\n", &mut ())
                .unwrap_err()
                .to_string()
                .contains("nothing to add")
        );
        assert!(
            add("foo bar\n", &mut ())
                .unwrap_err()
                .to_string()
                .contains("nothing to place it by")
        );
    }
}

#[test]
fn similarity_averages_tied_ranks_and_counts_what_it_found() {
    let line = vec![0.0, 1.0, 3.0, 7.0];
    let model = Model::new(["a", "b", "c", "D"], line, Geometry::new(1, 1)).unwrap();
    let pairs = [
        ("A", "b", 9.0),
        ("a", "z", 5.0),
        ("b", "c", 4.0),
        ("a", "c", 4.0),
        ("a", "D", 5.0),
    ];
    let score = eval::similarity(&model, &pairs).unwrap();
    assert_eq!((score.found, score.total), (4, 5));
    // Centred ranks: scores 1.5, -1, -1, 0.5 and nearness 1.5, 0.5, -0.5, -1.5.
    assert!((score.spearman.unwrap() - 1.5 / (4.5_f64 * 5.0).sqrt()).abs() < 1e-9);
    assert!((score.pearson.unwrap() - 7.5 / (17.0_f64 * 20.75).sqrt()).abs() < 1e-9);
    for few in [&pairs[..0], &pairs[..2], &pairs[2..4]] {
        assert_eq!(eval::similarity(&model, few).unwrap().spearman, None);
    }
}
