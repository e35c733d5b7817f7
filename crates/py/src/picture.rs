//! Pictures, explanations, the explorer and exports.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wasserbed::io::{Column, Declared};
use wasserbed::{
    Class, ColumnValues, DataOptions, Diagnostic, ExportOptions, ItemData, Observer, Palette,
    Place, PlotOptions,
};

use crate::error::raise;
use crate::input::Related;
use crate::meanings::{Members, members};
use crate::model::Model;
use crate::options::Keywords;
use crate::table::FRAME;
use crate::watch::watched;

/// The fields of `Move`, `Place` and `Part` in `_pictures.py`.
type MoveRow = (usize, usize, f64, f64, f64);
type PlaceRow<'a> = (f64, Vec<usize>, Vec<&'a str>, f32, bool, Members<'a>);
type PartRow = (Option<usize>, Option<usize>, f64, f64, f64);
type Explained<'a> = (
    f64,
    Vec<MoveRow>,
    Picture,
    Vec<Vec<PlaceRow<'a>>>,
    Vec<PartRow>,
    (Option<usize>, usize, bool),
);

#[derive(FromPyObject)]
enum Classes {
    Listed(Vec<(String, Vec<String>)>),
    File(PathBuf),
}

/// A table that is joined to a model.
#[pyclass(frozen, module = "wasserbed._native")]
pub struct Data(pub ItemData);

#[pymethods]
impl Data {
    #[new]
    fn new(model: &Model, table: Related, mut keywords: Keywords, py: Python) -> PyResult<Self> {
        let options = DataOptions {
            color: keywords.take("color")?,
            label: keywords.take("label")?,
            show: keywords.take("show")?.unwrap_or_default(),
            read: keywords.read_options()?,
        };
        keywords.finish()?;
        let joined = match table {
            Related::File(path) => {
                watched(py, |watch| ItemData::read(&path, &model.0, &options, watch))
            }
            Related::Table(columns) => watched(py, |watch| {
                let is_obs = matches!(
                    columns.first(),
                    Some((_, Column::Declared(_, Declared::Labels)))
                );
                let name = if is_obs {
                    "the AnnData's obs, as CSV"
                } else {
                    FRAME
                };
                ItemData::from_columns(name, columns, &model.0, &options, watch)
            }),
            _ => Err(PyValueError::new_err("data must be a table")),
        };
        joined.map(Self)
    }

    /// The line of each row.
    fn lines(&self) -> Vec<i64> {
        self.0.lines().iter().map(|&line| line as i64).collect()
    }

    /// The line of each item's row, or -1.
    fn lines_of(&self, items: Vec<String>) -> Vec<i64> {
        let line = |item: &String| Some(self.0.lines()[self.0.row(item)?] as i64);
        items.iter().map(|item| line(item).unwrap_or(-1)).collect()
    }

    /// The name and the cells of each column that was read.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for (name, column) in self.0.names_beside([]).iter().zip(self.0.columns()) {
            match ColumnValues::of(column) {
                ColumnValues::Integers(cells) => columns.set_item(name, cells),
                ColumnValues::Floats(cells) => {
                    columns.set_item(name, PyArray1::from_slice(py, cells))
                }
                ColumnValues::Text(cells) => {
                    let filled = cells.iter().map(|it| (!it.is_empty()).then_some(it));
                    columns.set_item(name, Vec::from_iter(filled))
                }
            }?;
        }
        Ok(columns)
    }
}

fn data(keywords: &mut Keywords) -> PyResult<Option<ItemData>> {
    let data = keywords.take::<Py<Data>>("data")?;
    Ok(data.map(|data| data.get().0.clone()))
}

#[pyfunction]
pub fn export(model: &Model, path: PathBuf, mut keywords: Keywords, py: Python) -> PyResult<()> {
    let options = ExportOptions {
        features: keywords.take("features")?,
        approximate: keywords.take("approximate")?.unwrap_or(false),
        rows: keywords.choice("rows")?,
        data: data(&mut keywords)?,
        threads: keywords.take("threads")?,
    };
    keywords.finish()?;
    watched(py, |watch| model.0.export(path, &options, watch))
}

/// The options that pictures and the explorer share.
fn page_options(keywords: &mut Keywords) -> PyResult<PlotOptions> {
    Ok(PlotOptions {
        title: keywords.take("title")?,
        bandwidth: keywords.take("bandwidth")?,
        threshold: keywords.take("threshold")?,
        data: data(keywords)?,
        ..PlotOptions::default()
    })
}

/// From what `_palettes.as_palette` gives: any names, the colours, and whether they are a ramp.
fn palette((names, colors, is_ramp): (Vec<String>, Vec<String>, bool)) -> PyResult<Palette> {
    let color = |text: &String| {
        let problem = format!("has {}, which is no colour", wasserbed::io::quote(text));
        (text.parse()).map_err(|_| raise(wasserbed::Error::option("palette", problem)))
    };
    let colors = colors.iter().map(color).collect::<PyResult<Vec<_>>>()?;
    Ok(match is_ramp {
        true => Palette::Ramp(colors),
        false if names.is_empty() => Palette::List(colors),
        false => Palette::Named(names.into_iter().zip(colors).collect()),
    })
}

fn plot_options(mut keywords: Keywords) -> PyResult<PlotOptions> {
    let mut options = page_options(&mut keywords)?;
    options.blob_labels = keywords.take("blob_labels")?;
    keywords.set("side_by_side", &mut options.side_by_side)?;
    keywords.set("text", &mut options.text)?;
    options.hides_labels = keywords.take("labels")? == Some(false);
    options.palette = keywords.take("palette")?.map(palette).transpose()?;
    keywords.finish()?;
    Ok(options)
}

/// Shows warnings through a `_progress.Watcher`. A notebook displays what is never saved, so they are
/// shown when a picture or a page is made.
fn warn(py: Python, warnings: &[Diagnostic]) -> PyResult<()> {
    watched(py, |watch| {
        warnings.iter().for_each(|it| watch.report(it.clone()));
        Ok(())
    })
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Picture(pub wasserbed::Picture);

impl Picture {
    fn shown(py: Python, picture: wasserbed::Picture) -> PyResult<Self> {
        warn(py, &picture.warnings).map(|()| Self(picture))
    }
}

#[pymethods]
impl Picture {
    #[staticmethod]
    fn plot(model: &Model, items: Option<Vec<String>>, keywords: Keywords) -> PyResult<Self> {
        let (py, options) = (keywords.py(), plot_options(keywords)?);
        let picture = watched(py, |_| match items {
            Some(items) => model.0.plot(&items, &options),
            None => model.0.overview(&options),
        });
        Self::shown(py, picture?)
    }

    #[staticmethod]
    fn plot_classes(
        model: &Model,
        classes: Classes,
        keywords: Keywords,
        py: Python,
    ) -> PyResult<Self> {
        let options = plot_options(keywords)?;
        let picture = watched(py, |watch| {
            let class = |(name, items)| Class { name, items };
            let classes = match classes {
                Classes::File(path) => Class::read(&path, &model.0, watch)?,
                Classes::Listed(classes) => classes.into_iter().map(class).collect(),
            };
            model.0.plot_classes(&classes, &options)
        });
        Self::shown(py, picture?)
    }

    #[staticmethod]
    fn explain<'m>(
        model: &'m Model,
        a: &str,
        b: &str,
        keywords: Keywords,
    ) -> PyResult<Explained<'m>> {
        let (py, options) = (keywords.py(), plot_options(keywords)?);
        let (plan, picture) = watched(py, |_| model.0.explain_and_plot(a, b, &options))?;
        let picture = Self::shown(py, picture)?;
        let moves = (plan.moves.iter()).map(|it| (it.from, it.to, it.mass, it.length, it.share));
        let place = |it: Place<'m>| {
            (
                it.share,
                it.points,
                it.neighbors,
                it.evidence,
                it.overflow,
                members(&it.members),
            )
        };
        let places = plan.places.into_iter().flatten();
        let places = places
            .map(|own| own.into_iter().map(place).collect())
            .collect();
        let parts =
            (plan.parts.iter()).map(|it| (it.from, it.to, it.from_mass, it.to_mass, it.share));
        Ok((
            plan.distance,
            moves.collect(),
            picture,
            places,
            parts.collect(),
            (plan.rank, plan.items, plan.unrelated),
        ))
    }

    fn svg(&self) -> &str {
        self.0.svg()
    }

    fn scene<'py>(&self, py: Python<'py>) -> Option<(Bound<'py, PyArray1<f64>>, String)> {
        let scene = py.detach(|| self.0.scene())?;
        let dots = PyArray1::from_vec(py, scene.dots.into_flattened());
        Some((dots, scene.rest.to_string()))
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(raise)
    }

    fn png_warning(&self) -> Option<String> {
        self.0.png_warning()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path, &mut ())).map_err(raise)
    }
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Explorer(wasserbed::Explorer);

#[pymethods]
impl Explorer {
    #[new]
    fn new(model: &Model, mut keywords: Keywords) -> PyResult<Self> {
        let (py, options) = (keywords.py(), page_options(&mut keywords)?);
        let max_items = keywords.take("max_items")?;
        keywords.finish()?;
        let explorer = watched(py, |_| model.0.explore(max_items, &options))?;
        warn(py, &explorer.warnings).map(|()| Self(explorer))
    }

    fn html(&self) -> &str {
        &self.0.html
    }

    fn labels(&self) -> &[String] {
        &self.0.labels
    }

    fn summary(&self) -> &str {
        &self.0.summary
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path, &mut ())).map_err(raise)
    }
}
