//! The paper's four figures of a word model. A title makes a claim only if the model bears it out.

use wasserbed::{Class, Model, Picture, PlotOptions, Result};

/// A blob or a meaning is labelled with this many words.
const LABELS: usize = 3;
/// A word is near another if it is among this share of the vocabulary that is nearest to it.
const NEAR: f64 = 0.01;

/// The words of each figure.
#[derive(Clone, Debug)]
pub struct PicturesOptions {
    /// Two related words, and then unrelated ones.
    pub words: Vec<String>,
    /// Classes of words.
    pub classes: Vec<Class>,
    /// Words that should have several meanings.
    pub meanings: Vec<String>,
    /// A word, the word that people associate with it, and any that the corpus may put nearer.
    pub association: Vec<String>,
    /// The kernel. Each figure has its own title, panels and labels.
    pub plot: PlotOptions,
}

/// The figures, by the names `words`, `classes`, `meanings` and `association`.
pub fn pictures(model: &Model, options: &PicturesOptions) -> Result<[(&'static str, Picture); 4]> {
    let PicturesOptions {
        words,
        classes,
        meanings,
        association,
        plot,
    } = options;
    let look = |title: String, side_by_side, labels| PlotOptions {
        title: Some(title),
        side_by_side,
        blob_labels: Some(labels),
        ..plot.clone()
    };
    let of_words = look(words_title(model, words)?.into(), false, 0);
    let of_classes = look(classes_title(model, classes)?.into(), false, 0);
    let of_meanings = look(
        meanings_title(model, meanings)?.into(),
        meanings.len() > 1,
        LABELS,
    );
    let of_association = look(association_title(model, association)?, true, LABELS);
    Ok([
        ("words", model.plot(words, &of_words)?),
        ("classes", model.plot_classes(classes, &of_classes)?),
        ("meanings", model.plot(meanings, &of_meanings)?),
        ("association", model.plot(association, &of_association)?),
    ])
}

fn words_title(model: &Model, words: &[String]) -> Result<&'static str> {
    if let [a, b, others @ ..] = words {
        let to_others = distances(model, [a, b], others)?;
        let between = model.distance(a, b)?;
        if !others.is_empty() && to_others.iter().all(|&distance| between < distance) {
            return Ok("Related words lie nearer than unrelated ones");
        }
    }
    Ok("Words as densities")
}

/// Classes are apart if each word is nearer to one of its own class than to any of another.
fn classes_title(model: &Model, classes: &[Class]) -> Result<&'static str> {
    let unplaced = model.unplaced();
    let mut members = Vec::new();
    for (at, class) in classes.iter().enumerate() {
        let placed = class
            .items
            .iter()
            .filter(|it| !unplaced.contains(&it.as_str()));
        members.extend(placed.map(|item| (at, item)));
    }
    let mut are_apart = classes.len() > 1;
    for &(class, word) in &members {
        let least = |is_own: bool| -> Result<f64> {
            let others = members
                .iter()
                .filter(|it| (it.0 == class) == is_own && **it != (class, word));
            let distances = distances(model, [word], others.map(|it| it.1))?;
            Ok(distances.into_iter().fold(f64::INFINITY, f64::min))
        };
        are_apart = are_apart && least(true)? < least(false)?;
    }
    Ok(match are_apart {
        true => "Each word is nearest to its own class",
        false => "Classes of words",
    })
}

fn meanings_title(model: &Model, words: &[String]) -> Result<&'static str> {
    // Only a map's places are meanings.
    if !model.is_map() {
        return Ok("The words in each blob");
    }
    let mut divided = 0;
    for word in words {
        divided += usize::from(model.meanings(word, 1)?.len() > 1);
    }
    Ok(match (words.len(), divided == words.len()) {
        (1, true) => "A word with several meanings",
        (1, false) => "A word with one meaning",
        (_, true) => "Words with several meanings",
        (_, false) => "Words and their meanings",
    })
}

/// An association fails if the associate is not near the word, and every other word given is nearer.
fn association_title(model: &Model, words: &[String]) -> Result<String> {
    let neutral = "What each word is near".into();
    let [word, associate, others @ ..] = words else {
        return Ok(neutral);
    };
    let distance = model.distance(word, associate)?;
    let near = model.neighbors(word.as_str(), (NEAR * model.len() as f64).ceil() as usize)?;
    if near.last().is_none_or(|last| distance <= last.distance) {
        return Ok(format!("“{word}” is near “{associate}”"));
    }
    if distances(model, [word], others)?
        .iter()
        .any(|&other| other >= distance)
    {
        return Ok(neutral);
    }
    // On a map the very nearest are rare words, and the figure shows those of the largest meaning.
    let instead = match model.is_map() {
        true => model.meanings(word, LABELS)?[0].neighbors.join(", "),
        false => Vec::from_iter(near.iter().take(LABELS).map(|it| it.item)).join(", "),
    };
    Ok(format!(
        "A failed association: “{word}” is near {instead}, and not “{associate}”"
    ))
}

/// From each of `these` to each of `those`.
fn distances<'a, const N: usize>(
    model: &Model,
    these: [&String; N],
    those: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<f64>> {
    let pairs = those.into_iter().flat_map(|b| these.map(|a| (a, b)));
    pairs.map(|(a, b)| model.distance(a, b)).collect()
}
