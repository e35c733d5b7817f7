use wasserbed::{Class, Geometry, Model, PlotOptions};
use wasserbed_studies::{PicturesOptions, pictures};

/// Words of four points along a line. `rock` has three with music and one with stone.
fn model(is_map: bool) -> Model {
    let words = [
        ("guitar", [0.0; 4]),
        ("drums", [0.1; 4]),
        ("stone", [50.0; 4]),
        ("granite", [50.1; 4]),
        ("rock", [50.3, 0.3, 0.3, 0.3]),
        ("nice", [90.0; 4]),
        ("cannes", [90.1; 4]),
        ("venice", [91.0; 4]),
        ("friendly", [140.0; 4]),
    ];
    let points = words.iter().flat_map(|it| it.1).flat_map(|x| [x, 0.0]);
    let geometry = Geometry {
        bounded: is_map,
        p: 2.0,
        ..Geometry::new(4, 2)
    };
    Model::new(words.map(|it| it.0), points.collect(), geometry).unwrap()
}

/// The SVG of each figure, for lists of words with spaces between them.
fn figures(model: &Model, [words, a, b, meanings, association]: [&str; 5]) -> [String; 4] {
    let list = |words: &str| Vec::from_iter(words.split(' ').map(String::from));
    let class = |words: &str| Class {
        name: words.into(),
        items: list(words),
    };
    let options = PicturesOptions {
        words: list(words),
        classes: vec![class(a), class(b)],
        meanings: list(meanings),
        association: list(association),
        plot: PlotOptions::default(),
    };
    (pictures(model, &options).unwrap()).map(|(_, picture)| picture.svg().into())
}

const TRUE: [&str; 5] = [
    "guitar drums nice",
    "guitar drums",
    "stone granite",
    "rock",
    "nice friendly venice",
];
const CLAIMS: [&str; 4] = [
    "Related words lie nearer",
    "nearest to its own class",
    "several meanings",
    "A failed association",
];

#[test]
fn a_title_makes_its_claim_only_if_that_is_true() {
    let map = model(true);
    let untrue = [
        "guitar nice drums",
        "guitar stone",
        "drums granite",
        "guitar",
        "nice cannes venice",
    ];
    let (shown, withheld) = (figures(&map, TRUE), figures(&map, untrue));
    for (at, claim) in CLAIMS.iter().enumerate() {
        assert!(shown[at].contains(claim), "{claim}");
        assert!(!withheld[at].contains(claim), "{claim}");
    }
    assert!(withheld[3].contains("“nice” is near “cannes”"));

    let mut farther = TRUE;
    farther[4] = "nice venice friendly";
    assert!(!figures(&map, farther)[3].contains(CLAIMS[3]));
    assert!(!figures(&model(false), TRUE)[2].contains(CLAIMS[2]));
}

#[test]
fn a_failed_association_says_what_each_word_is_near_instead() {
    let [.., association] = figures(&model(true), TRUE);
    assert!(association.contains("“nice” is near cannes") && association.contains(">cannes<"));
}

#[test]
fn every_place_of_each_word_is_named_and_the_largest_first() {
    let mut words = TRUE;
    words[0] = "rock guitar stone";
    let [figure, ..] = figures(&model(true), words);
    let at = |name: &str| figure.find(name).expect(name);
    assert!(at(">75% rock<") < at(">25% rock<"));
}
