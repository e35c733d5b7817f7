//! What makes two vectors neighbours, if the user has not said.

use super::VectorsOptions;
use crate::model::{Metric, VectorsSettings};
use crate::{Model, TrainOptions, VectorTable};

/// From this many numbers with no meaning of their own, a vector is taken for an embedding.
const EMBEDDING: usize = 16;

/// The run's settings, and a note that says which rule chose them.
pub(super) fn choose(
    table: &VectorTable,
    given: &VectorsOptions,
    options: &TrainOptions,
) -> (VectorsSettings, String) {
    let saved = options.checkpoint.as_ref().filter(|_| options.resume);
    let saved = saved.and_then(|path| Model::load_mapped(path).ok());
    let earlier = saved.as_ref().or(options.init.as_ref());
    let earlier = earlier.and_then(|model| model.training().vectors());
    let (metric, standardize, reason) = match (given.metric, earlier) {
        (_, Some(earlier)) if given.metric.is_none_or(|it| it == earlier.metric) => (
            earlier.metric,
            earlier.standardize,
            "as in the model that the run starts from",
        ),
        (Some(metric), _) => (metric, false, "as asked"),
        _ if table.is_words => (Metric::Cosine, false, "as these are word vectors"),
        _ if table.is_sparse => (Metric::Cosine, false, "as the rows are sparse"),
        _ if table.has_named_columns() => (
            Metric::Euclidean,
            true,
            "as the columns have different names",
        ),
        _ if table.representation.is_some() => (Metric::Euclidean, false, "as Scanpy finds them"),
        _ if table.rows.dim() < EMBEDDING => (
            Metric::Euclidean,
            false,
            "as a vector has fewer than 16 numbers",
        ),
        _ => (
            Metric::Cosine,
            false,
            "as 16 or more numbers without different names are likely an embedding",
        ),
    };
    let standardize = given.standardize.unwrap_or(standardize);
    let how = if standardize {
        " on standardised columns"
    } else {
        ""
    };
    let settings = VectorsSettings {
        metric,
        standardize,
        columns: table.columns.clone(),
        label_column: table.label_column.clone(),
        own_labels: !table.is_numbered,
        spread: None,
    };
    (
        settings,
        format!("neighbours by the {metric} metric{how}, {reason}"),
    )
}
