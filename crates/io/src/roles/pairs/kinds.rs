//! Whether the names of two columns speak of two kinds of thing.

use crate::table::names::{self, is_noun_among, words};

/// Each line has words that may name the same things, so that only words of different lines are
/// plainly two kinds. Roles that anything can have, such as `source` and `parent`, are in none.
const KINDS: &[&str] = &[
    "user usr uid customer cust client member person people account profile visitor viewer reader \
     listener reviewer rater buyer shopper subscriber player author actor director developer \
     contributor editor student learner patient employee voter investor donor guest \
     friend follower manager",
    "item iid product prod sku asin isbn stock article book movie film anime show video song track \
     game app recipe joke news story paper publication document doc page post content ad listing",
    "business restaurant hotel store shop merchant venue place location poi",
    "basket cart order invoice transaction receipt session",
    "artist band",
    "album playlist",
    "tag hashtag genre keyword topic word term",
    "group club team community forum subreddit board committee",
    "course lesson exercise question",
    "project repo repository",
    "event",
    "job",
    "skill",
    "ingredient",
    "drug compound chemical",
    "protein gene",
    "disease",
    "pathway",
    "plant",
    "pollinator",
];

/// Words for a thing's tie to another of its own kind.
const TIES: &str = "friend follower followee manager boss supervisor mentor parent child neighbor \
    neighbour partner spouse colleague coauthor opponent other next previous related similar cited";

/// Words that say how a thing is identified, and not what it is.
const IDENTIFIERS: &[&str] = &[
    "id", "ids", "idx", "index", "key", "no", "nr", "num", "number", "code", "name", "title",
    "uuid",
];

/// The words of a name, without the type that RecBole's headers give after a colon.
fn name_words(name: &str) -> Vec<String> {
    match name.len() {
        ..64 => words(name.strip_suffix(":token").unwrap_or(name)),
        _ => Vec::new(),
    }
}

/// The words of a name that say what it identifies.
fn nouns(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    words.retain(|word| !IDENTIFIERS.contains(&word.as_str()));
    words
}

/// The line of [`KINDS`] for a column called `movieId`, `User ID` or `products`.
pub(crate) fn kind(name: &str) -> Option<usize> {
    let noun = nouns(name).pop()?;
    let find =
        |noun: &str| (KINDS.iter()).position(|kind| kind.split(' ').any(|word| word == noun));
    let mut endings = ["", "s"].iter().chain(IDENTIFIERS);
    endings.find_map(|ending| find(noun.strip_suffix(ending)?))
}

/// Whether `cell` names a kind and no more, as `movieId` does, unlike `movie:Up` and `Toy Story`.
pub(crate) fn is_plain(cell: &str) -> bool {
    let has_prefix = cell.trim_end_matches(":token").contains(':');
    !has_prefix && nouns(cell).len() == 1 && kind(cell).is_some()
}

/// Whether `name` is that of something's id: `wine_id` or `itemid`, but not `id` or `valid`.
pub(crate) fn is_id(name: &str) -> bool {
    match &name_words(name)[..] {
        [word] => word.ends_with("id") && kind(name).is_some(),
        [.., last] => last == "id",
        [] => false,
    }
}

/// Whether `names` are two roles of one kind of thing, or say nothing: `from` and `to`, `paper` and
/// `cited_paper`, `user` and `friend`, `x` and `y`, or `V1` and `V2`.
pub(crate) fn are_roles(names: [&str; 2]) -> bool {
    let [left, right] = names.map(|name| {
        let mut nouns = nouns(name);
        nouns.retain(|noun| !noun.starts_with(char::is_numeric));
        nouns
    });
    let are_next = matches!(names.map(str::as_bytes), [[a], [b]] if a.abs_diff(*b) == 1);
    names
        .iter()
        .any(|name| name.is_empty() || name.starts_with("Unnamed: "))
        || are_next
        || left.last() == right.last()
        || left
            .iter()
            .chain(&right)
            .any(|word| is_noun_among(word, TIES))
        || [names, [names[1], names[0]]]
            .iter()
            .any(|it| names::named_ends(it.iter().copied()).is_some())
}

/// Whether `names` are plainly of different things: `userId` and `movieId`.
pub(crate) fn are_two(names: [&str; 2]) -> bool {
    matches!(names.map(kind), [Some(left), Some(right)] if left != right)
}

/// Whether two headings name one kind of thing, as `movieId`, `movie_id` and `film` do.
pub fn is_same_kind(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(['_', ' ', '-'], "").to_lowercase();
    letters(a) == letters(b) || kind(a).is_some_and(|line| kind(b) == Some(line))
}
