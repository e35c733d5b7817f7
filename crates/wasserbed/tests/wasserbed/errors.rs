use wasserbed::task::{self, Text, WordsOptions};
use wasserbed::{Error, ErrorKind, Setting, TrainOptions};

fn shouted(setting: &Setting) -> String {
    setting.name.to_uppercase()
}

#[test]
fn a_remedy_is_worded_by_the_caller_and_leaves_the_variant_alone() {
    let mut text = Text::new(true).unwrap();
    text.add_text("too few words").unwrap();
    let options = TrainOptions::default();
    let error = task::train_words(text, &WordsOptions::default(), &options, &mut ()).unwrap_err();
    assert!(matches!(
        error,
        Error {
            kind: ErrorKind::Data,
            ..
        }
    ));
    assert_eq!(
        error.remedy.as_ref().unwrap().settings(),
        [Setting::named("min_count")]
    );
    let error = error.in_file("a --b".as_ref());
    assert_eq!(
        error.worded(&shouted),
        "a --b: no word occurs 5 times, and the highest count is 1; lower MIN_COUNT or give more text"
    );
}

#[test]
fn a_wrong_option_is_named_as_the_caller_spells_it() {
    let options = TrainOptions {
        resume: true,
        ..Default::default()
    };
    assert_eq!(
        options.validate().unwrap_err().worded(&shouted),
        "RESUME needs the file to carry on from; set CHECKPOINT"
    );
}
