//! Pictures, explanations and the explorer.

use std::path::PathBuf;

use pyo3::prelude::*;
use wasserbed::{Class, ExploreOptions, PlotOptions};

use crate::error::raise;
use crate::model::Model;
use crate::options::Keywords;
use crate::watch::watched;

/// The two points, the mass, the length and the share.
type Move = (usize, usize, f64, f64, f64);

#[derive(FromPyObject)]
enum Classes {
    Listed(Vec<(String, Vec<String>)>),
    File(PathBuf),
}

fn plot_options(mut keywords: Keywords) -> PyResult<PlotOptions> {
    let mut options = PlotOptions::default();
    options.title = keywords.take("title")?;
    options.bandwidth = keywords.take("bandwidth")?;
    options.threshold = keywords.take("threshold")?;
    keywords.set("side_by_side", &mut options.side_by_side)?;
    keywords.set("blob_labels", &mut options.blob_labels)?;
    keywords.finish()?;
    Ok(options)
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Picture(pub wasserbed::Picture);

#[pymethods]
impl Picture {
    #[staticmethod]
    fn plot(model: &Model, items: Vec<String>, keywords: Keywords) -> PyResult<Self> {
        let (py, options) = (keywords.py(), plot_options(keywords)?);
        let picture = py.detach(|| model.0.plot(&items, &options));
        picture.map(Self).map_err(raise)
    }

    #[staticmethod]
    fn plot_classes(
        model: &Model,
        classes: Classes,
        keywords: Keywords,
        watcher: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let options = plot_options(keywords)?;
        watched(watcher, |watch| {
            let classes = match classes {
                Classes::File(path) => Class::read(path, &model.0, watch)?,
                Classes::Listed(classes) => (classes.into_iter())
                    .map(|(name, items)| Class::new(name, items))
                    .collect(),
            };
            model.0.plot_classes(&classes, &options).map(Self)
        })
    }

    #[staticmethod]
    fn explain(
        model: &Model,
        a: &str,
        b: &str,
        keywords: Keywords,
    ) -> PyResult<(f64, Vec<Move>, Self)> {
        let (py, options) = (keywords.py(), plot_options(keywords)?);
        let (plan, picture) =
            py.detach(|| (model.0.explain(a, b), model.0.plot_plan(a, b, &options)));
        let plan = plan.map_err(raise)?;
        let moves = (plan.moves.iter())
            .map(|part| (part.from, part.to, part.mass, part.length, part.share));
        Ok((
            plan.distance,
            moves.collect(),
            Self(picture.map_err(raise)?),
        ))
    }

    fn svg(&self) -> &str {
        self.0.svg()
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(raise)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Explorer(wasserbed::Explorer);

#[pymethods]
impl Explorer {
    #[new]
    fn new(model: &Model, mut keywords: Keywords) -> PyResult<Self> {
        let mut options = ExploreOptions::default();
        (options.title, options.max_items) = (keywords.take("title")?, keywords.take("max_items")?);
        options.bandwidth = keywords.take("bandwidth")?;
        options.threshold = keywords.take("threshold")?;
        let explorer = keywords.py().detach(|| model.0.explore(&options));
        explorer.map(Self).map_err(raise)
    }

    fn html(&self) -> &str {
        &self.0.html
    }

    fn summary(&self) -> &str {
        &self.0.summary
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }
}
