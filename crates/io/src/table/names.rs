//! The names that programs and people give to columns.

/// Names for the two ends of an edge, best first.
const ENDS: &str = "source/target source/destination source/dest from/to src/dst src/dest src/tgt \
    src/trg origin/destination origin/dest start/end head/tail parent/child sender/receiver \
    sender/recipient citing/cited follower/followee follower/followed caller/callee winner/loser \
    hyponym/hypernym subject/object user/item left/right first/second row/col row/column \
    node/neighbor node/neighbour ego/alter von/nach quelle/ziel origen/destino u/v i/j";

/// Names for an edge's number, best first.
pub(crate) const WEIGHTS: &[&str] = &[
    "weight",
    "weights",
    "length",
    "distance",
    "dist",
    "dissimilarity",
    "cost",
    "strength",
    "similarity",
    "value",
    "score",
    "count",
    "frequency",
    "rating",
    "r",
    "w",
    "d",
];

/// Names for a column of items.
const ITEMS: &str = "id name label word token term item node vertex key index entity user person \
    friend author paper gene protein class category group community cluster";

/// The words of a name in lower case: `FromNodeId` and `from_node id` are the same three.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.chars() {
        let joins = previous.is_alphanumeric()
            && previous.is_numeric() == character.is_numeric()
            && !(previous.is_lowercase() && character.is_uppercase());
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if joins => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous = character;
    }
    words
}

/// Whether two names differ only in case, spacing and punctuation.
pub(crate) fn same(left: &str, right: &str) -> bool {
    let left = words(left).concat();
    !left.is_empty() && left == words(right).concat()
}

/// Whether `word` is one of those that `list` has with spaces between them.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// [`is_among`] for a word or its singular.
pub(crate) fn is_noun_among(word: &str, list: &str) -> bool {
    is_among(word, list) || word.strip_suffix('s').is_some_and(|it| is_among(it, list))
}

pub(crate) fn is_item(name: &str) -> bool {
    matches!(&words(name)[..], [word] | [word, _] if is_among(word, ITEMS))
        && !name.contains(char::is_numeric)
}

/// Whether numbers under this name tell items apart, as in `movieId`, and do not measure them, as in
/// `user_rating`.
pub(crate) fn is_identifier(name: &str) -> bool {
    match &words(name)[..] {
        [word] => is_among(word, ITEMS),
        [.., last] => is_among(last, "id key name label"),
        [] => false,
    }
}

/// Whether `name` is that of row numbers, as pandas and R write them.
pub(crate) fn is_index(name: &str) -> bool {
    let is_made_up = name.starts_with("Unnamed: ") || name.starts_with("__index_level_");
    name.is_empty() || name == "#" || is_made_up || name.eq_ignore_ascii_case("index")
}

/// Whether a column of numbers by this name is something other than weights.
pub(crate) fn is_not_weight(name: &str) -> bool {
    let others = "id key time timestamp ts date year type label class layer";
    words(name).iter().any(|word| is_among(word, others))
}

/// Whether `name` is one of [`WEIGHTS`] and no more. One letter is too little to go by.
pub(crate) fn is_weight(name: &str) -> bool {
    name.len() > 1 && WEIGHTS.contains(&words(name).concat().as_str())
}

pub(crate) fn is_time(name: &str) -> bool {
    is_among(&words(name).concat(), "t ts time timestamp date datetime")
}

/// The first of `names` that is one of `wanted` or, failing that, holds one: `Length (km)`.
pub(crate) fn find(names: &[(usize, &str)], wanted: &[&str]) -> Option<usize> {
    let names = Vec::from_iter(names.iter().map(|&(column, name)| (column, words(name))));
    let search = |matches: fn(&[String], &str) -> bool| {
        (wanted.iter()).find_map(|wanted| names.iter().find(|(_, words)| matches(words, wanted)))
    };
    let exact = search(|words, wanted| words.concat() == wanted);
    let partial =
        || search(|words, wanted| wanted.len() > 1 && words.iter().any(|word| word == wanted));
    exact.or_else(partial).map(|&(column, _)| column)
}

/// The columns named as an edge's two ends: `source` and `target`, `from_id` and `to_id`.
pub(crate) fn usual_ends<'a>(names: impl Iterator<Item = &'a str>) -> Option<(usize, usize)> {
    let names = words_of(names);
    let plain = |words: &[String], end: &str| {
        let rests = ["", "id", "node", "nodeid", "name"];
        (words.concat().strip_prefix(end)).is_some_and(|rest| rests.contains(&rest))
    };
    let ends = || ENDS.split(' ').filter_map(|pair| pair.split_once('/'));
    let exact = ends().find_map(|(source, target)| {
        let column = |end| names.iter().position(|words| plain(words, end));
        column(source).zip(column(target))
    });
    exact.or_else(|| counterparts(&names, ends().filter(|(source, _)| source.len() > 1)))
}

/// [`usual_ends`], or else the columns named alike but for a number or a letter: `id1` and `id2`,
/// `Gene A` and `Gene B`.
pub(crate) fn named_ends<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<(usize, usize)> {
    usual_ends(names.clone()).or_else(|| {
        let (names, pairs) = (words_of(names), [("0", "1"), ("1", "2"), ("a", "b")]);
        counterparts(&names, pairs.into_iter()).filter(|&(source, _)| names[source].len() > 1)
    })
}

fn words_of<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Vec<String>> {
    // A wider row, or a longer cell, is no edge list's header, and would make the search slow.
    let short = |name: &'a str| if name.len() < 64 { name } else { "" };
    names.take(256).map(short).map(words).collect()
}

fn counterparts<'a>(
    names: &[Vec<String>],
    mut pairs: impl Iterator<Item = (&'a str, &'a str)>,
) -> Option<(usize, usize)> {
    pairs.find_map(|(first, second)| {
        names.iter().enumerate().find_map(|(source, words)| {
            let differing = words.iter().position(|word| word == first)?;
            let mut other = words.clone();
            other[differing] = second.into();
            Some((source, names.iter().position(|words| *words == other)?))
        })
    })
}
