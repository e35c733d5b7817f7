//! A model cuts later text as its corpus was cut.

use safetensors::SafeTensors;
use serde_json::json;
use wasserbed::task::{self, Text, Tokens, WordsOptions};
use wasserbed::{Model, TaskSettings, TrainOptions};

use crate::support::{Recorder, brief};

const SPLIT: &str = "学生 喜欢 北京 音乐\n老师 喜欢 大学 历史\n";

fn quick() -> TrainOptions {
    brief(|options| (options.points, options.epochs) = (Some(2), Some(3)))
}

fn filled(mut text: Text, lines: &str) -> Text {
    for line in lines.repeat(6).lines() {
        text.add_text(line).unwrap();
    }
    text
}

fn train(text: Text, notes: &mut Recorder) -> Model {
    let trained = task::train_words(text, &WordsOptions::default(), &quick(), notes);
    trained.unwrap().model
}

fn model_of(lines: &str, tokens: Option<Tokens>) -> Model {
    let text = Text::new(true).unwrap().with_tokens(tokens);
    train(filled(text, lines), &mut Recorder::default())
}

/// The words that `lines` add to a model, and the notes.
fn added(model: &Model, lines: &str) -> (String, String) {
    let (text, mut notes) = (
        filled(Text::for_model(model).unwrap(), lines),
        Recorder::default(),
    );
    let grown = task::add_words(model, text, &WordsOptions::default(), &quick(), &mut notes);
    let grown = grown.unwrap().model;
    (
        Vec::from_iter(grown.labels().iter().skip(model.len())).join("/"),
        notes.notes,
    )
}

fn words(model: &Model, text: &str) -> String {
    let words = model.embed(text).unwrap().words;
    Vec::from_iter(words.into_iter().map(|word| word.0)).join("/")
}

/// The same clouds with no record of their training.
fn bare(model: &Model) -> Model {
    Model::new(
        model.labels().iter(),
        model.points().to_vec(),
        *model.geometry(),
    )
    .unwrap()
}

#[test]
fn split_chinese_stays_split_in_training_and_ever_after() {
    let model = Model::from_bytes(&model_of(SPLIT, None).to_bytes()).unwrap();
    let Some(TaskSettings::Words(settings)) = &model.training().task else {
        panic!("the model is not of words");
    };
    assert_eq!(
        (settings.tokens, settings.segmented),
        (Some(Tokens::Words), Some(true))
    );
    assert_eq!(model.len(), 7);
    for model in [bare(&model), model] {
        assert_eq!(words(&model, "北京，音乐。"), "北京/音乐");
        assert_eq!(words(&model, "学生喜欢音乐"), "学生/喜欢/音乐");
        assert_eq!(added(&model, "北京，上海\n").0, "上海");
    }
}

#[test]
fn unsplit_chinese_is_cut_into_words() {
    let mut notes = Recorder::default();
    let model = train(
        filled(Text::new(true).unwrap(), &SPLIT.replace(' ', "")),
        &mut notes,
    );
    assert!(notes.warnings.is_empty());
    assert!((model.labels().iter()).eq(model_of(SPLIT, None).labels().iter()));
    for model in [bare(&model), model] {
        assert_eq!(words(&model, "老师喜欢音乐。"), "老师/喜欢/音乐");
        assert_eq!(added(&model, "学生喜欢上海\n").0, "上海");
    }
}

#[test]
fn a_long_corpus_may_be_split_in_one_part_and_not_in_another() {
    let mut text = Text::new(true).unwrap();
    text.add_text(&"北京大学 卡拉ok\n".repeat(60_000)).unwrap();
    text.add_text(&"学生喜欢音乐\n".repeat(300)).unwrap();
    let model = train(text, &mut Recorder::default());
    let mut labels = Vec::from_iter(model.labels().iter());
    labels.sort_unstable();
    assert_eq!(labels, ["北京大学", "卡拉ok", "喜欢", "学生", "音乐"]);
}

#[test]
fn a_released_model_of_characters_still_takes_text_as_characters() {
    let spaced = String::from_iter(SPLIT.chars().flat_map(|letter| [letter, ' ']));
    let bytes = model_of(&spaced, None).to_bytes();
    let mut tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    tensors.retain(|(name, _)| name != "checksums");
    let description = json!({
        "format": 1, "ground": "euclidean", "p": 1, "reg": 0.1, "scale": 1,
        "training": { "task": "words", "lowercase": true, "tokens": "words", "segmented": false },
    });
    let metadata = [("wasserbed".into(), description.to_string())].into();
    let model =
        Model::from_bytes(&safetensors::serialize(tensors, Some(metadata)).unwrap()).unwrap();
    for model in [bare(&model), model] {
        assert_eq!(words(&model, "北京音乐"), "北/京/音/乐");
        assert_eq!(words(&model, "北京 音乐"), "北/京/音/乐");
        let (new, notes) = added(&model, "北京 上海\n");
        assert!(
            new == "上/海" && notes.contains("as the model's text was"),
            "{new} {notes}"
        );
    }
}

#[test]
fn a_model_without_chinese_takes_it_as_it_comes() {
    let model = model_of("the red cat\n", None);
    assert_eq!(added(&model, "red 北京 音乐\n").0, "北京/音乐");
}

#[test]
fn codes_and_baskets_stay_whole() {
    let clicks = model_of("SKU-RED-0 SKU-RED-1 a.b?\n", Some(Tokens::Spaces));
    assert_eq!(words(&clicks, "SKU-RED-1 a.b?"), "sku-red-1/a.b?");
    assert_eq!(added(&clicks, "SKU-RED-0 SKU-NEW-7\n").0, "sku-new-7");

    let baskets = model_of("whole milk,\"nuts, salted\",tea,,\n", Some(Tokens::Commas));
    assert_eq!(
        words(&baskets, "Whole milk, \"nuts, salted\""),
        "whole milk/nuts, salted"
    );
    assert_eq!(added(&baskets, "tea,rye bread\n").0, "rye bread");

    let mut lists = Text::new(true).unwrap();
    (0..6).for_each(|_| lists.add_sentence(["sku-1", "sku-2", "tea"]).unwrap());
    assert_eq!(
        words(&train(lists, &mut Recorder::default()), "sku-2 tea."),
        "sku-2/tea"
    );
}

#[test]
fn a_resumed_run_cuts_as_it_began() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = quick();
    options.checkpoint = Some(folder.path().join("run"));
    let run = |options: &TrainOptions, tokens, stop_after| {
        let text = Text::for_run(None, options).unwrap().with_tokens(tokens);
        let mut observer = Recorder {
            stop_after,
            ..Recorder::default()
        };
        task::train_words(
            filled(text, "a-1 b-2 c-3\n"),
            &WordsOptions::default(),
            options,
            &mut observer,
        )
    };
    let stopped = run(&options, Some(Tokens::Spaces), Some(1));
    assert!(stopped.is_err_and(|error| error.is_interrupted()));
    options.resume = true;
    let other = run(&options, Some(Tokens::Words), None).unwrap_err();
    assert!(
        other.to_string().contains("tokens was \"spaces\""),
        "{other}"
    );
    let whole = model_of("a-1 b-2 c-3\n", Some(Tokens::Spaces));
    assert_eq!(
        run(&options, None, None).unwrap().model.points(),
        whole.points()
    );
}

#[test]
fn messages_show_vowel_marks() {
    let model = model_of("हिंदी भाषा किताबें\n", None);
    let message = model.index("किताबे").unwrap_err().to_string();
    assert_eq!(
        message,
        "\"किताबे\" is not in the model; did you mean \"किताबें\"?"
    );
    assert!(
        model
            .embed("कुत्ते दूध")
            .unwrap_err()
            .to_string()
            .contains("\"कुत्ते दूध\"")
    );
}
