use wasserbed_io::Labelling::{self, Ids, Names, Rows};
use wasserbed_io::{ItemRows, Items, ReadOptions, Wanted};

use crate::support::{Outcome, assert_refused, read_with};

/// A model's labels, and where they came from.
type Model = (&'static str, Labelling);

const WORDS: Model = ("word apple pear", Names);
const FROM_0: Model = ("0 1 2 3", Rows);
const FROM_1: Model = ("1 2 3 4", Rows);
const NODES: Model = ("0 1 2 3", Names);
/// Trained on a frame after `dropna`, and after `sample`.
const WITH_GAPS: Model = ("0 1 3 4", Rows);
const SHUFFLED: Model = ("2 0 3 1", Rows);

/// `|` ends a line of `text`.
fn rows(model: Model, text: &str, show: &str, set: fn(&mut ReadOptions)) -> Outcome<ItemRows> {
    let labels = Vec::from_iter(model.0.split(' ').map(|label| label.replace('_', " ")));
    let labels = Vec::from_iter(labels.iter().map(String::as_str));
    let wanted = Wanted {
        color: None,
        label: None,
        show: &Vec::from_iter(show.split_whitespace().map(String::from)),
        items: Items {
            labels: &labels,
            labelling: model.1,
            column: "",
            kinds: &[],
            is_item: &|cell| labels.contains(&cell),
        },
    };
    let text = text.replace('|', "\n") + "\n";
    read_with(
        |path, options| ItemRows::read(path, options, &wanted),
        text,
        set,
    )
}

fn items(model: Model, text: &str) -> Outcome<String> {
    rows(model, text, "", |_| {}).map(|rows| rows.items.join(" "))
}

#[test]
fn a_model_with_labels_is_joined_by_their_column() {
    for (model, text, expected) in [
        (WORDS, "word,kind|apple,red|pear,green", "apple pear"),
        (
            WORDS,
            "Fruit list||kind;Item|red;apple|green;pear",
            "apple pear",
        ),
        (WORDS, "quince red|pear red", "quince pear"),
        (
            ("Zürich Bern", Rows),
            "n,town|1,Bern|2,Zu\u{308}rich",
            "Bern Zürich",
        ),
        (("a b a_(2)", Rows), "name,x|a,1|b,2|a,3", "a b a (2)"),
        (NODES, ",id,kind|0,3,a|1,1,b|2,11,b", "3 1 11"),
        (NODES, "rank,node|0,3|1,1|2,0|3,2", "3 1 0 2"),
        (NODES, "member,kind|3,a|1,b|0,b", "3 1 0"),
        (NODES, ",kind|0,a|1,b|2,b|3,a", "0 1 2 3"),
        (
            ("901 902 903", Names),
            "age,staff|30,903|31,901|32,7",
            "903 901 7",
        ),
        (("1 2 3", Ids), "id,kind|3,a|1,b|2,b", "3 1 2"),
        (WITH_GAPS, ",kind|0,a|1,b|2,b|3,a|4,a", "0 1 2 3 4"),
        (WITH_GAPS, "__index_level_0__,id|4,5|0,1|3,4|1,2", "4 0 3 1"),
        (SHUFFLED, ",index,kind|0,3,a|1,2,b|2,1,b|3,0,a", "3 2 1 0"),
    ] {
        assert_eq!(items(model, text).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_model_of_numbered_rows_is_joined_by_order() {
    for text in [
        "title,cluster|a,1|b,0|c,0|d,1",
        "title,age|a,3|b,1|c,20|d,40",
        ",kind|0,a|1,b|2,b|3,a",
        "row,kind|1,a|2,b|3,b|4,a",
        "Unnamed: 0,kind|0,a|2,b|5,b|6,a",
        ",kind|0,a|1,b|0,b|1,a",
        "id,kind|904,a|17,b|350,b|2,a",
        "title,kind|a,x|,|c,y|d,z",
    ] {
        for model in [FROM_0, FROM_1, ("0 1 2 3", Ids)] {
            assert_eq!(items(model, text).unwrap(), model.0, "{text}");
        }
    }
    let ranks = "title,rank|a,3|b,1|c,2|d,0";
    assert_eq!(items(FROM_0, ranks).unwrap(), FROM_0.0);
    let gap = rows(FROM_0, "kind|a||b|c", "kind", |_| {}).unwrap();
    assert_eq!(gap.columns[0].cells, ["a", "", "b", "c"]);
}

#[test]
fn a_join_that_may_be_wrong_is_refused_with_both_remedies() {
    for (model, text, cause) in [
        (FROM_0, ",kind|2,a|0,b|3,b|1,a", "reordered"),
        (FROM_0, "Unnamed: 0,kind|9,a|0,b|7,b|1,a", "reordered"),
        (FROM_0, ",index,kind|0,2,a|1,0,b|2,3,b|3,1,a", "reordered"),
        (FROM_0, "kind,id|a,3|b,1|b,4|a,2", "reordered"),
        (FROM_0, ",kind|0,a|2,b|3,b", "3 rows for 4 items"),
        (WITH_GAPS, ",kind|0,a|1,b|2,b|3,a", "no column"),
        (SHUFFLED, ",kind|0,a|1,b|2,b|3,a", "no column"),
        (NODES, "id,kind|1,a|2,b|3,b|4,a", "no column"),
        (
            NODES,
            "title,age,cluster|a,3,0|b,1,1|c,2,0|d,0,1",
            "no column",
        ),
        (NODES, "id,partner_id|0,1|1,0|2,3|3,2", "both hold"),
        (
            WORDS,
            "word,kind|apple,red|pear,green|apple,green",
            "line 4",
        ),
        (("a b a_(2)", Rows), "name,x|a,3|a,1|b,2", "repeats \"a\""),
    ] {
        assert_refused(items(model, text), &[cause, "<source>", "none"]);
    }
}

#[test]
fn the_user_may_choose_the_index_or_the_order() {
    let with = |text, set| rows(FROM_0, text, "", set).map(|rows| rows.items.join(" "));
    let text = ",id|2,3|0,1|3,4|1,2";
    assert_eq!(
        with(text, |it| it.source = Some("index".into())).unwrap(),
        "2 0 3 1"
    );
    assert_eq!(
        with(text, |it| it.source = Some("none".into())).unwrap(),
        "0 1 2 3"
    );
    assert_refused(
        with(text, |it| it.source = Some("id".into())),
        &["off by one"],
    );
}

#[test]
fn only_the_named_columns_are_read_of_any_number() {
    let names = String::from_iter((0..3000).map(|at| format!("g{at},")));
    let row = |item| format!("|{}{item}", "1,0,".repeat(1500));
    let text = format!("{names}word{}{}", row("pear"), row("apple"));
    let rows = rows(WORDS, &text, "g7", |_| {}).unwrap();
    assert_eq!(rows.items, ["pear", "apple"]);
    assert_eq!(
        Vec::from_iter(rows.columns.iter().map(|it| &it.name)),
        ["g7"]
    );
}

#[test]
fn numbers_have_values_and_a_spreadsheets_error_is_a_gap() {
    let text = "word;kind;Weight|word;#N/A;1,5|apple;a;#DIV/0!|pear;b;1.200,25";
    let rows = rows(WORDS, text, "kind weight", |_| {}).unwrap();
    assert_eq!(rows.columns[0].cells, ["", "a", "b"]);
    let numbers = format!("{:?}", rows.columns[1].numbers);
    assert_eq!(numbers, "Some(Ok([1.5, NaN, 1200.25]))");
}

#[test]
fn two_stray_quotes_swallow_no_rows() {
    let text = "word,title,kind|word,\"Never,a|apple,plain,b|pear,12\",c";
    for text in [text.to_owned(), text.replace(',', "\t")] {
        assert_refused(items(WORDS, &text), &["line 2:", "quote"]);
    }
    let address = "word,address|apple,\"1, High St|Leeds\"|pear,none";
    assert_eq!(items(WORDS, address).unwrap(), "apple pear");
}
