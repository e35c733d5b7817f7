use rand::seq::IndexedRandom;
use wasserbed::task::{Text, WordsOptions};
use wasserbed::{ErrorKind, Model, TrainOptions, random};
use wasserbed_studies::{self as study, WordSet, WordsStudyOptions};

use crate::support::{Recorder, brief};

const TOPICS: [[&str; 8]; 4] = [
    ["cat", "dog", "cow", "hen", "pig", "fox", "owl", "bee"],
    [
        "red", "blue", "green", "pink", "grey", "teal", "gold", "tan",
    ],
    ["one", "two", "six", "ten", "four", "five", "nine", "three"],
    ["oak", "elm", "ash", "fir", "yew", "pine", "lime", "palm"],
];

/// Each sentence is six words of one topic.
fn corpus() -> Text {
    let (mut text, random) = (
        Text::new(true).unwrap(),
        &mut random::stream(1, "text", [0, 0]),
    );
    for topic in TOPICS.iter().cycle().take(800) {
        let sentence = Vec::from_iter((0..6).map(|_| *topic.choose(random).unwrap()));
        text.add_sentence(sentence).unwrap();
    }
    text
}

#[test]
fn each_model_is_saved_and_set_beside_the_published_scores() {
    let words = TOPICS.as_flattened();
    let pair = |a: usize| {
        let b = (a + 4) % words.len();
        (words[a].into(), words[b].into(), f64::from(a / 8 == b / 8))
    };
    let sets = ["en-mc-30", "ours"].map(|name| WordSet {
        name: name.into(),
        pairs: (0..30).map(pair).collect(),
    });
    let plan = WordsStudyOptions {
        dims: vec![2, 3],
        ..Default::default()
    };
    let options = brief(|options| (options.points, options.epochs) = (Some(4), Some(4)));
    let (folder, words) = (tempfile::tempdir().unwrap(), WordsOptions::default());
    let folder = folder.path();
    let result = study::words(
        corpus(),
        &sets,
        &plan,
        &words,
        &options,
        Some(folder),
        &mut (),
    )
    .unwrap();
    assert_eq!(result.sets, ["MC-30", "ours"]);
    assert_eq!(result.models.len(), 4);
    assert!(result.models.iter().all(|model| model.mean.unwrap() > 0.7));

    let table = std::fs::read_to_string(folder.join("words.md")).unwrap();
    for line in [
        "| Spearman | MC-30 | ours | mean |\n|---|---|---|---|\n",
        "| published: clouds in R⁴ | 0.48 | - | 0.480 |",
        "| Nearest to | one |",
    ] {
        assert!(table.contains(line), "{table}");
    }
    let json = std::fs::read(folder.join("words.json")).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(json["models"][1]["dim"], 3);
    let model = Model::load(folder.join("paper-4x3.safetensors")).unwrap();
    assert_eq!(model.geometry().dim, 3);
}

#[test]
fn an_option_for_one_model_is_refused() {
    let options = TrainOptions {
        dim: Some(3),
        ..Default::default()
    };
    let refusal = WordsStudyOptions::default().validate(&WordsOptions::default(), &options);
    assert!(matches!(
        refusal.unwrap_err().kind,
        ErrorKind::Option("dim")
    ));
}

#[test]
fn a_folder_of_sets_passes_on_its_readers_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("README.txt", b"Two sets.\n");
    write("clean.txt", b"cat dog 8\ncat oak 1\n");
    write("latin.txt", b"caf\xe9 th\xe9 7\ncaf\xe9 for\xeat 1\n");
    let mut told = Recorder::default();
    let sets = WordSet::read_folder(folder.path(), &mut told).unwrap();
    assert!(sets.iter().map(|set| &set.name).eq(["clean", "latin"]));
    assert!(
        told.warnings.len() == 1 && told.warnings[0].contains("latin.txt: "),
        "{:?}",
        told.warnings
    );
}

#[test]
fn a_study_trains_only_the_models_that_its_folder_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let pairs = [("dog", 9.0), ("red", 2.0), ("oak", 1.0)];
    let pairs = pairs.map(|(word, score)| ("cat".into(), word.into(), score));
    let sets = [WordSet::new("ours", pairs.into())];
    // The epochs that it trains, and its scores.
    let run = |text, dims: &[usize], seed| {
        let plan = WordsStudyOptions {
            dims: dims.into(),
            ..Default::default()
        };
        let options = brief(|it| (it.points, it.epochs, it.seed) = (Some(2), Some(1), seed));
        let (words, mut told) = (WordsOptions::default(), Recorder::default());
        let folder = Some(folder.path());
        let result = study::words(text, &sets, &plan, &words, &options, folder, &mut told);
        (told.losses.len(), serde_json::json!(result.unwrap()))
    };
    let (trained, unbroken) = run(corpus(), &[2, 3], 0);
    assert_eq!(trained, 4);
    assert_eq!(run(corpus(), &[2, 3], 0), (0, unbroken.clone()));
    // Another seed replaces two of the files.
    assert_eq!(run(corpus(), &[3], 1).0, 2);
    assert_eq!(run(corpus(), &[2, 3], 0), (2, unbroken));
    let mut longer = corpus();
    longer.add_sentence(["cat", "red"]).unwrap();
    assert_eq!(run(longer, &[3], 0).0, 2);
}
