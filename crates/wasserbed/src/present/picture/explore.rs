//! The explorer of a model.

use std::path::Path;

use wasserbed_plot::Metric;

use super::ItemData;
use super::view::View;
use crate::Remedy;
use crate::base::error::option;
use crate::base::{memory, output};
use crate::{Error, Geometry, Model, Result};

/// What the explorer holds.
#[derive(Clone, Debug, Default)]
pub struct ExploreOptions {
    /// The page's heading.
    pub title: Option<String>,
    /// Takes only this many of the most frequent items; [`Self::MAX_ITEMS`] if `None`.
    pub max_items: Option<usize>,
    /// As in [`PlotOptions`](crate::PlotOptions).
    pub bandwidth: Option<f64>,
    /// As in [`PlotOptions`](crate::PlotOptions).
    pub threshold: Option<f64>,
    /// The user's own columns.
    pub data: Option<ItemData>,
}

impl ExploreOptions {
    /// The default for `max_items`.
    pub const MAX_ITEMS: usize = 200_000;
}

/// A web page for browsing a model, which works offline.
#[derive(Clone, Debug)]
pub struct Explorer {
    /// The whole page.
    pub html: String,
    /// How many items it holds.
    pub items: usize,
    /// A sentence that says which items those are.
    pub summary: String,
}

impl Explorer {
    /// Writes the page.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        output::extension(path.as_ref(), &["html", "htm"])?;
        output::write_bytes(path.as_ref(), &self.html)
    }
}

impl Model {
    /// Builds the explorer.
    pub fn explore(&self, options: &ExploreOptions) -> Result<Explorer> {
        let rows = match options.max_items.unwrap_or(ExploreOptions::MAX_ITEMS) {
            0 => return Err(Error::option("max_items", "must be at least 1, not 0")),
            most => self.most_frequent(most),
        };
        let geometry = self.geometry();
        memory::require(
            40.0 * (rows.len() * geometry.numbers()) as f64,
            "the explorer",
            Remedy::new("lower {}", [option("max_items")]),
        )?;
        let view = View::new(self, options.bandwidth, options.threshold)?;
        let (shown, all) = (with_commas(rows.len()), with_commas(self.len()));
        let which = match self.counts() {
            _ if rows.len() == self.len() => format!("{all} items"),
            Some(_) => format!(
                "The {shown} most frequent of {all} items (neighbours come from these alone)"
            ),
            None => format!("The first {shown} of {all} items (neighbours come from these alone)"),
        };
        let summary = format!("{which}, each {geometry}.");
        let contents = view.contents(&rows, options.data.as_ref())?;
        let note = options.data.as_ref().map_or("", |data| &data.note);
        let Geometry {
            ground,
            p,
            reg,
            scale,
            ..
        } = *geometry;
        let page = wasserbed_plot::Explorer {
            title: options.title.as_deref().unwrap_or("wasserbed"),
            summary: &format!("{summary} {note}"),
            caption: &view.overview_caption(&contents.overview),
            labels: &rows
                .iter()
                .map(|&row| &self.labels()[row])
                .collect::<Vec<_>>(),
            points: &self.clouds(&rows),
            metric: Metric {
                ground: ground.to_string(),
                p,
                reg,
                scale,
            },
            projection: &view.projection,
            kernel: view.kernel,
        };
        Ok(Explorer {
            html: page.html_with(&contents),
            items: rows.len(),
            summary,
        })
    }
}

fn with_commas(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}
