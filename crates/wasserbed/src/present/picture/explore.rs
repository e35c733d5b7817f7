//! The explorer of a model.

use std::path::Path;

use wasserbed_plot::{Metric, Page};

use super::explain::COINCIDING;
use super::overview::stop_words;
use super::parts::LEAST_OVERLAPS;
use super::paths;
use super::plotter::Plotter;
use super::ranks::{greatest_distance, last_related, with_commas};
use crate::base::error::option;
use crate::base::{memory, output};
use crate::query::meanings::FAMILIAR;
use crate::{Diagnostic, Error, Observer, Remedy, Result, warn_about};

/// A web page for browsing a model, which works offline.
#[derive(Clone, Debug)]
pub struct Explorer {
    /// The whole page.
    pub html: String,
    /// How many items it holds.
    pub items: usize,
    /// Their labels, in the page's order.
    pub labels: Vec<String>,
    /// A sentence that says which items those are.
    pub summary: String,
    /// What it leaves out or changes.
    pub warnings: Vec<Diagnostic>,
}

impl Explorer {
    /// A page holds this many items, unless the user asks for another number.
    pub const MAX_ITEMS: usize = 200_000;

    /// Writes the page, and reports its warnings.
    pub fn save(&self, path: impl AsRef<Path>, observer: &mut dyn Observer) -> Result<()> {
        output::extension(path.as_ref(), &["html", "htm"])?;
        (self.warnings.iter()).for_each(|warning| observer.report(warning.clone()));
        output::write_bytes(path.as_ref(), &self.html)
    }
}

impl Plotter<'_> {
    pub fn explore(mut self, max_items: usize) -> Result<Explorer> {
        if max_items == 0 {
            return Err(Error::option("max_items", "must be at least 1, not 0"));
        }
        let (model, geometry) = (self.model, self.model.geometry());
        let (rows, unplaced) = (self.shown_rows(max_items)?, model.unplaced());
        let placed = model.len() - unplaced.len();
        let remedy = |sentence| Remedy::new(sentence, [option("max_items")]);
        let bytes = 40.0 * (rows.len() * geometry.numbers()) as f64;
        memory::require(bytes, "the explorer", remedy("lower {}"))?;
        let (shown, all) = (with_commas(rows.len()), with_commas(placed));
        let alone = "items (neighbours come from these alone)";
        let which = match model.counts() {
            _ if rows.len() == placed => format!("{all} items"),
            Some(_) => format!("The {shown} most frequent of {all} {alone}"),
            None => format!("The first {shown} of {all} {alone}"),
        };
        if rows.len() < placed {
            let warning = Diagnostic::warning(format!("the page has only {shown} of {all} items"));
            self.warnings.push(warning.with(remedy("raise {}")));
        }
        let mut summary = format!("{which}, each {geometry}.");
        if !unplaced.is_empty() {
            summary += &format!(" Unplaced, and not drawn: {}.", with_commas(unplaced.len()));
        }
        let paths = paths::of(model, &rows);
        if paths.as_ref().is_some_and(|paths| paths.roles.is_some()) {
            summary += " The page holds no edges, so it has only the distances and neighbours of nodes that reach each other both ways.";
        }
        warn_about(&mut self.warnings, "unplaced items, left out", &unplaced);
        let contents = self.page_contents(&rows)?;
        let join = match self.options.data.as_ref().map(|data| &data.losses[..]) {
            Some(losses @ [_, ..]) => format!(" In the table, {}.", losses.join("; ")),
            _ => String::new(),
        };
        let is_words = model.task() == Some("words");
        let page = Page {
            title: self.options.title.as_deref().unwrap_or("wasserbed"),
            summary: &format!("{summary}{join}"),
            caption: &self.overview_caption(&contents.overview),
            labels: &Vec::from_iter(rows.iter().map(|&row| &model.labels()[row])),
            unplaced: &Vec::from_iter(unplaced.iter().map(|&item| [item, self.label(item)])),
            points: &model.clouds(&rows),
            metric: Metric {
                ground: geometry.ground.to_string(),
                p: geometry.p,
                reg: geometry.reg,
                scale: geometry.scale,
                bounded: geometry.bounded,
            },
            paths,
            projection: &self.projection,
            kernel: self.kernel,
            contents: &contents,
            coinciding: COINCIDING,
            least_overlaps: LEAST_OVERLAPS,
            meet_by_region: model.has_members(),
            greatest_distance: greatest_distance(geometry),
            last_related: last_related(rows.len()),
            describers: rows.len().min(if is_words { FAMILIAR } else { usize::MAX }),
            stop_words: stop_words(model, rows.len()),
        };
        let html = page.html();
        let labels = page.labels.iter().map(|&label| label.into()).collect();
        if page.is_rounded() {
            self.warn("to stay small, the page keeps about five digits of each coordinate".into());
        }
        Ok(Explorer {
            html,
            items: rows.len(),
            labels,
            summary,
            warnings: self.warnings,
        })
    }
}
