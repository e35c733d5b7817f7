use wasserbed::ot::reference::{self, Problem};
use wasserbed::task::{self, Text, WordsOptions};
use wasserbed::{Geometry, Model, PlotOptions, TextCloud};

use crate::support::{Recorder, brief, numbered};

fn model() -> Model {
    let mut text = Text::new(true).unwrap();
    let prose = "The red guitar plays the music. The tractor ploughs the field. ";
    text.add_text(&(prose.repeat(5) + &"the ".repeat(400)))
        .unwrap();
    text.add_text(&"Guitars and music. Tractors and field. ".repeat(12))
        .unwrap();
    let options = brief(|options| (options.points, options.epochs) = (Some(4), Some(2)));
    let trained = task::train_words(text, &WordsOptions::default(), &options, &mut ());
    trained.unwrap().model
}

#[test]
fn a_text_is_its_words_clouds_and_its_distance_is_that_of_those() {
    let model = model();
    let own = model.cloud(model.index("guitar").unwrap());
    for text in [
        "guitar",
        " Guitar!",
        "the guitar, the guitar",
        "guitar qqqq",
    ] {
        assert_eq!(model.embed(text).unwrap().points, own, "{text}");
    }
    assert_eq!(
        model.text_distance("Red", "field").unwrap(),
        model.distance("red", "field").unwrap()
    );

    let (a, b) = ("red guitars", "the tractor ploughs a field");
    let words = model.embed(a).unwrap().words;
    assert!(words[0].0 == "red" && words[0].1 > words[1].1, "{words:?}");
    let [x, y] = [a, b]
        .map(|text| Vec::from_iter(model.embed(text).unwrap().points.into_iter().map(f64::from)));
    let exact = reference::solve(
        &model.geometry().settings(),
        Problem::uniform(&x, &y, 4),
        None,
    );
    let distance = model.text_distance(a, b).unwrap();
    assert!((distance / exact.distance - 1.0).abs() < 1e-3);
    assert_eq!(distance, model.text_distance(b, a).unwrap());
    let explanation = model.explain_text(a, b).unwrap();
    let cost: f64 = explanation
        .moves
        .iter()
        .map(|step| step.mass * step.length)
        .sum();
    assert!((cost / distance - 1.0).abs() < 1e-3);
    let options = PlotOptions {
        text: true,
        ..PlotOptions::default()
    };
    assert!(
        model
            .plot_plan(a, b, &options)
            .unwrap()
            .svg()
            .contains(">ploughs<")
    );
}

#[test]
fn an_unseen_word_is_placed_by_its_spelling_and_nonsense_is_refused() {
    let model = model();
    let cloud = model.embed("guitarist zzzz").unwrap();
    assert_eq!(
        (cloud.spelt.concat(), cloud.unknown.concat()),
        ("guitarist".into(), "zzzz".into())
    );
    assert!(
        model.neighbors(&cloud.points[..], 1).unwrap()[0]
            .item
            .starts_with("guitar")
    );
    for text in ["", " ?! ", "zzzz 1234"] {
        assert!(
            model
                .embed(text)
                .unwrap_err()
                .to_string()
                .contains("knows no word")
        );
    }
}

#[test]
fn a_long_text_keeps_its_weightiest_words() {
    let points = (0..200 * 16).map(|at| at as f32).collect();
    let model = Model::new(numbered(200), points, Geometry::new(16, 1)).unwrap();
    let (texts, mut recorder) = ([numbered(200).join(" ") + " 199"], Recorder::default());
    let cloud = &TextCloud::of_each(&model, &texts, &mut recorder).unwrap()[0];
    assert!(recorder.warnings[0].contains("left out of a long text: 136, such as \"63\""));
    assert_eq!(
        (cloud.points.len(), cloud.words.last().unwrap().0.as_str()),
        (1024, "199")
    );
}
