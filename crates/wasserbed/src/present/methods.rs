//! The methods of a model that draw, explain and export it.

use std::path::Path;

use super::data::ItemData;
use super::export::{self, ExportOptions};
use super::picture::{
    Class, Explanation, Explorer, Picture, PlaceTable, PlotOptions, Plotter, positions,
};
use super::regions::Regions;
use crate::{Model, Observer, Result};

impl Model {
    /// Draws the density of each item's cloud.
    pub fn plot(&self, items: &[impl AsRef<str>], options: &PlotOptions) -> Result<Picture> {
        Plotter::new(self, options)?.plot_items(&Vec::from_iter(items.iter().map(AsRef::as_ref)))
    }

    /// Draws one density for each class, from the points of all its items.
    pub fn plot_classes(&self, classes: &[Class], options: &PlotOptions) -> Result<Picture> {
        Plotter::new(self, options)?.plot_classes(classes)
    }

    /// Draws the clouds of `a` and `b`, with arrows for the moves of [`Self::explain`].
    pub fn plot_plan(&self, a: &str, b: &str, options: &PlotOptions) -> Result<Picture> {
        Ok(self.explain_and_plot(a, b, options)?.1)
    }

    /// [`Self::plot_plan`] with the explanation that it draws, whose rank takes a pass over all items.
    pub fn explain_and_plot(
        &self,
        a: &str,
        b: &str,
        options: &PlotOptions,
    ) -> Result<(Explanation<'_>, Picture)> {
        let plan = match options.text {
            true => self.explain_text(a, b)?,
            false => self.explain(a, b)?,
        };
        let picture = Plotter::new(self, options)?.plot_plan(&plan, a, b)?;
        Ok((plan, picture))
    }

    /// Draws every item at its places, with the regions named and coloured. `options.data` can give
    /// the colours, and text to name the regions by.
    pub fn overview(&self, options: &PlotOptions) -> Result<Picture> {
        Plotter::new(self, options)?.plot_overview()
    }

    /// Builds the explorer of the `max_items` most frequent items, by default [`Explorer::MAX_ITEMS`].
    /// Of the options, the title, the kernel and the data apply.
    pub fn explore(&self, max_items: Option<usize>, options: &PlotOptions) -> Result<Explorer> {
        Plotter::new(self, options)?.explore(max_items.unwrap_or(Explorer::MAX_ITEMS))
    }

    /// What moves where, and at what cost, when the cloud of `a` is carried onto that of `b`.
    pub fn explain(&self, a: &str, b: &str) -> Result<Explanation<'_>> {
        Explanation::of_items(self, a, b)
    }

    /// [`Self::explain`] for the clouds that [`Self::embed`] gives two texts. A move from or to a
    /// point that has copies stands for those too.
    pub fn explain_text(&self, a: &str, b: &str) -> Result<Explanation<'_>> {
        Explanation::of_texts(self, a, b)
    }

    /// The parts of a map that differ in the source. The columns of `data` help to name them.
    pub fn regions<'a>(&'a self, data: Option<&'a ItemData>) -> Result<Regions<'a>> {
        Regions::new(self, data)
    }

    /// `None` unless the model [is a map](Self::is_map).
    pub fn place_table(&self) -> Result<Option<PlaceTable<'_>>> {
        self.place_table_with(None)
    }

    /// [`Self::place_table`], with the names that [`Self::regions`] gives for `data`.
    pub fn place_table_with(&self, data: Option<&ItemData>) -> Result<Option<PlaceTable<'_>>> {
        self.is_map()
            .then(|| PlaceTable::new(self, data))
            .transpose()
    }

    /// On a map, each item's first position in [`Self::place_table`].
    pub fn positions(&self) -> Result<Option<Vec<[f64; 2]>>> {
        self.is_map().then(|| positions(self, 0, self)).transpose()
    }

    /// The [positions](Self::positions) of the items that `grown` has after this map's own. None
    /// depends on the others.
    pub fn positions_of_added(&self, grown: &Self) -> Result<Option<Vec<[f64; 2]>>> {
        let are_maps = self.is_map() && grown.is_map();
        are_maps
            .then(|| positions(grown, self.len(), self))
            .transpose()
    }

    /// Writes a table or a NumPy archive, as `path` ends in `.csv`, `.tsv`, `.parquet` or `.npz`.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        options: &ExportOptions,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        export::write(self, path.as_ref(), options, observer)
    }
}
