//! The model: its file, its contents and its queries.

use std::path::PathBuf;

use numpy::ndarray::ArrayView3;
use numpy::{
    PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use serde_json::json;
use wasserbed::{Geometry, Neighbor, Query, Searcher, warn_about};

use crate::error::raise;
use crate::options::Keywords;
use crate::watch::watched;

/// The cost entries that are solved between two checks for Ctrl-C.
const ENTRIES_AT_ONCE: usize = 1 << 25;

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Model(pub wasserbed::Model);

fn geometry_of(points: &PyReadonlyArray3<f32>, mut keywords: Keywords) -> PyResult<Geometry> {
    let mut geometry = Geometry::new(points.shape()[1], points.shape()[2]);
    geometry.ground = keywords.choice("ground")?.unwrap_or(geometry.ground);
    keywords.set("bounded", &mut geometry.bounded)?;
    keywords.set("p", &mut geometry.p)?;
    keywords.set("reg", &mut geometry.reg)?;
    keywords.set("scale", &mut geometry.scale)?;
    keywords.finish().map(|()| geometry)
}

#[pymethods]
impl Model {
    #[new]
    fn new(
        labels: Vec<PyBackedStr>,
        points: PyReadonlyArray3<f32>,
        keywords: Keywords,
    ) -> PyResult<Self> {
        let geometry = geometry_of(&points, keywords)?;
        // Two spellings of one label are then refused as a repeat.
        let labels = labels.iter().map(|label| wasserbed::io::normal_form(label));
        let model = wasserbed::Model::new(labels, points.as_slice()?.to_vec(), geometry);
        model.map(Self).map_err(raise)
    }

    fn with_clouds(&self, points: PyReadonlyArray3<f32>, keywords: Keywords) -> PyResult<Self> {
        let geometry = geometry_of(&points, keywords)?;
        let model = self.0.with_clouds(points.as_slice()?.to_vec(), geometry);
        model.map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, mmap: bool) -> PyResult<Self> {
        let model = py.detach(|| match mmap {
            true => wasserbed::Model::load_mapped(path),
            // A session lasts, and its files may be written into. A damaged source is refused on use.
            false => wasserbed::Model::load(path).inspect(|model| drop(model.read_source())),
        });
        model.map(Self).map_err(raise)
    }

    #[staticmethod]
    fn from_bytes(data: &[u8]) -> PyResult<Self> {
        wasserbed::Model::from_bytes(data).map(Self).map_err(raise)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }

    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn labels(&self) -> Vec<&str> {
        self.0.labels().iter().collect()
    }

    fn find(&self, label: &str) -> Option<usize> {
        self.0.labels().find(label)
    }

    fn index(&self, label: &str) -> PyResult<usize> {
        self.0.index(label).map_err(raise)
    }

    fn points<'py>(this: &Bound<'py, Self>) -> Bound<'py, PyArray3<f32>> {
        let model = &this.get().0;
        let shape = (model.len(), model.geometry().points, model.geometry().dim);
        let view = ArrayView3::from_shape(shape, model.points()).expect("the shape is the model's");
        // SAFETY: the array keeps `this` alive, whose points never move or change. NumPy refuses to
        // make it writeable again, because `this` offers no writeable buffer.
        let array = unsafe { PyArray3::borrow_from_array(&view, this.clone().into_any()) };
        array.readwrite().make_nonwriteable();
        array
    }

    fn counts<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<u64>>> {
        Some(PyArray1::from_slice(py, self.0.counts()?))
    }

    fn components<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<u32>>> {
        Some(PyArray1::from_slice(py, self.0.components()?))
    }

    fn novelty<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_vec(py, self.0.novelty())
    }

    fn unplaced(&self) -> Vec<&str> {
        self.0.unplaced()
    }

    fn info(&self) -> String {
        json!(self.0.info()).to_string()
    }

    fn describe(&self) -> String {
        format!("{} items, each {}", self.0.len(), self.0.geometry())
    }

    fn distances<'py>(
        &self,
        pairs: Vec<(PyBackedStr, PyBackedStr)>,
        mut keywords: Keywords<'py>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, threads) = (keywords.py(), keywords.take("threads")?);
        let device = keywords.choice("device")?.unwrap_or_default();
        let mut distances = Vec::with_capacity(pairs.len());
        for pairs in pairs.chunks(ENTRIES_AT_ONCE / self.0.geometry().points.pow(2)) {
            py.check_signals()?;
            distances.extend(watched(py, |watch| {
                self.0.distances_on(pairs, device, threads, watch)
            })?);
        }
        Ok(PyArray1::from_vec(py, distances))
    }

    fn distances_from<'py>(
        &self,
        query: Start,
        mut keywords: Keywords<'py>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, query, threads) = (keywords.py(), query.query()?, keywords.take("threads")?);
        let distances = watched(py, |_| self.0.distances_from(query, threads));
        Ok(PyArray1::from_vec(py, distances?))
    }

    fn pairwise<'py>(
        &self,
        items: Option<Vec<PyBackedStr>>,
        mut keywords: Keywords,
        py: Python<'py>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let threads = keywords.take("threads")?;
        let items: Option<Vec<&str>> =
            (items.as_ref()).map(|items| items.iter().map(AsRef::as_ref).collect());
        let matrix = watched(py, |watch| {
            self.0.pairwise(items.as_deref(), threads, watch)
        })?;
        Ok(PyArray1::from_vec(py, matrix))
    }

    fn neighbors(&self, query: Start, mut keywords: Keywords) -> PyResult<Vec<(&str, f64)>> {
        let (py, query, n) = (keywords.py(), query.query()?, keywords.require("n")?);
        let searcher = searcher(&self.0, keywords)?;
        watched(py, |_| searcher.neighbors(query, n)).map(as_tuples)
    }

    fn recommend(&self, item: &str, mut keywords: Keywords) -> PyResult<Vec<(&str, f64)>> {
        let (py, n) = (keywords.py(), keywords.require("n")?);
        let searcher = searcher(&self.0, keywords)?;
        watched(py, |_| searcher.recommend(item, n)).map(as_tuples)
    }

    fn neighbor_table(
        &self,
        items: Vec<PyBackedStr>,
        mut keywords: Keywords,
        py: Python,
    ) -> PyResult<Vec<Vec<(&str, f64)>>> {
        let (n, threads) = (keywords.require("n")?, keywords.take("threads")?);
        let searcher = searcher(&self.0, keywords)?;
        let queries: Vec<_> = items.iter().map(|item| Query::Item(item)).collect();
        let table = watched(py, |watch| {
            searcher.neighbor_table(Some(&queries), n, threads, watch)
        })?;
        Ok(table.into_iter().map(as_tuples).collect())
    }

    fn subset(&self, py: Python, rows: Vec<usize>) -> PyResult<Self> {
        let items = Vec::from_iter(rows.into_iter().map(|row| &self.0.labels()[row]));
        py.detach(|| self.0.subset(&items)).map(Self).map_err(raise)
    }
}

fn as_tuples(neighbors: Vec<Neighbor<'_>>) -> Vec<(&str, f64)> {
    let tuples = neighbors.iter().map(|near| (near.item, near.distance));
    tuples.collect()
}

/// A searcher with the keywords `index`, `among` and `exclude`.
fn searcher<'m>(model: &'m wasserbed::Model, mut keywords: Keywords) -> PyResult<Searcher<'m>> {
    let (mut searcher, py) = (model.searcher(), keywords.py());
    let warn = |what: &str, labels: &[&str]| {
        watched(py, |watch| {
            warn_about(watch, what, labels);
            Ok(())
        })
    };
    if let Some(index) = keywords.take::<Py<Index>>("index")? {
        searcher.approximate(&index.get().0).map_err(raise)?;
    }
    if let Some(items) = keywords.take::<Vec<PyBackedStr>>("among")? {
        let unknown = searcher.among(&items).map_err(raise)?;
        warn("among: labels not in the model", &unknown)?;
    }
    if let Some(items) = keywords.take::<Vec<PyBackedStr>>("exclude")? {
        warn(
            "exclude: labels not in the model",
            &searcher.exclude(&items),
        )?;
    }
    Ok(searcher)
}

/// What a search starts from.
#[derive(FromPyObject)]
enum Start<'py> {
    Cloud(PyReadonlyArray2<'py, f32>),
    Item(PyBackedStr),
}

impl Start<'_> {
    fn query(&self) -> PyResult<Query<'_>> {
        Ok(match self {
            Self::Item(label) => Query::Item(label),
            Self::Cloud(cloud) => Query::Cloud(cloud.as_slice()?),
        })
    }
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Index(wasserbed::Index);

#[pymethods]
impl Index {
    #[new]
    fn new(model: &Model, mut keywords: Keywords, py: Python) -> PyResult<Self> {
        let threads = keywords.take("threads")?;
        watched(py, |watch| model.0.approximate_index(threads, watch)).map(Self)
    }
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct FeatureMap(wasserbed::FeatureMap);

#[pymethods]
impl FeatureMap {
    #[new]
    fn new(model: &Model, mut keywords: Keywords, py: Python) -> PyResult<Self> {
        let (n, threads) = (keywords.require("n")?, keywords.take("threads")?);
        let approximate = keywords.require("approximate")?;
        let map = watched(py, |watch| {
            wasserbed::FeatureMap::new(&model.0, n, approximate, threads, watch)
        });
        map.map(Self)
    }

    fn apply<'py>(
        &self,
        clouds: Option<PyReadonlyArray3<f32>>,
        mut keywords: Keywords,
        py: Python<'py>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let threads = keywords.take("threads")?;
        let mut queries = None;
        if let Some(clouds) = &clouds {
            let numbers = (clouds.shape()[1] * clouds.shape()[2]).max(1);
            let each = clouds.as_slice()?.chunks(numbers);
            queries = Some(Vec::from_iter(each.map(Query::Cloud)));
        }
        let features = watched(py, |watch| self.0.apply(queries.as_deref(), threads, watch))?;
        Ok(PyArray1::from_vec(py, features))
    }
}
