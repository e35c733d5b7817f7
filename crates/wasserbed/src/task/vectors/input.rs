//! The vectors of a run: those that the base kept, and then the new ones.

use std::sync::Arc;

use crate::input::vectors::Rows;
use crate::model::{KeptVectors, Metric, SourceData, TaskSettings, VectorsSettings};
use crate::train::{Fingerprint, Identity, Setup};
use crate::{Error, Result, VectorTable, warn_about};

pub(super) struct Input {
    pub labels: Vec<String>,
    pub rows: Rows,
    pub metric: Metric,
    /// The given vectors whose labels the base has.
    known: usize,
}

/// What a task still needs of its [`Input`] once it has taken the rows.
pub(super) struct Origin {
    pub labels: Vec<String>,
    pub identity: Identity,
    pub kept: Arc<KeptVectors>,
}

impl Origin {
    pub fn source(&self) -> SourceData {
        SourceData {
            vectors: Some(self.kept.clone()),
            ..SourceData::default()
        }
    }
}

/// See [`Work::preparing`](crate::train::Work::preparing): finding one vector's neighbours.
pub(super) fn search_work(dim: usize) -> f64 {
    60.0 + 0.5 * dim.min(4096) as f64
}

impl Input {
    pub fn new(table: VectorTable, metric: Metric, setup: &Setup) -> Result<Self> {
        let VectorTable { labels, rows } = table;
        let Some(base) = setup.base else {
            if labels.len() < 2 {
                let problem = "there is only one vector, and it takes two to be neighbours";
                return Err(Error::data(problem));
            }
            return Ok(Self {
                labels,
                rows,
                metric,
                known: 0,
            });
        };
        base.require_task(&["vectors"])?;
        let old = Rows::from_kept(base.vectors()?, base.len())
            .ok_or_else(|| Error::data("a vector that the model keeps is NaN or infinite"))?;
        if old.dim() != rows.dim() {
            let (old, new) = (old.dim(), rows.dim());
            return Err(Error::data(format!(
                "the model was trained on vectors of {old} numbers, but the new ones have {new}"
            )));
        }
        let mapping = setup.map_rows(&labels)?;
        Ok(Self {
            rows: old.followed_by(&rows, mapping.new.iter().map(|&item| item as usize)),
            known: labels.len() - mapping.new.len(),
            labels: mapping.labels,
            metric,
        })
    }

    pub fn warn(&self, is_map: bool, setup: &Setup) {
        let (run, frozen, items) = (setup.run, setup.frozen(), self.labels.len());
        if self.known > 0 {
            let known = self.known;
            run.warn(format!(
                "labels that are already in the model, and keep their clouds: {known}"
            ));
        }
        if let Some(note) = self.rows.rounding_note(self.metric) {
            run.warn(note);
        }
        let zeros = (frozen..items).filter(|&row| self.is_null(row));
        let outcome = if is_map {
            "they are unplaced"
        } else {
            "their clouds mean nothing"
        };
        let what = format!("vectors that are all zeros have no direction, so {outcome}");
        warn_about(
            &mut { run },
            &what,
            &Vec::from_iter(zeros.map(|row| &self.labels[row])),
        );
    }

    /// Whether a row is 0 under the cosine, and so has no neighbours.
    pub fn is_null(&self, row: usize) -> bool {
        self.metric == Metric::Cosine && self.rows.is_zero(row)
    }

    /// Splits off the rows. `spread` is the map's.
    pub fn into_rows(self, spread: Option<f64>, setup: &Setup) -> (Rows, Origin) {
        let Self {
            labels,
            rows,
            metric,
            ..
        } = self;
        let mut fingerprint = Fingerprint::default();
        rows.add_to(fingerprint.add_labels(labels.iter().map(String::as_str)));
        // Rounding is by a vector's largest number, which may be far above the gaps between vectors.
        let exact = spread.is_some() && metric == Metric::Euclidean;
        let earlier = setup.base.and_then(|base| base.vectors().ok());
        let settings = TaskSettings::Vectors(VectorsSettings { metric, spread });
        let origin = Origin {
            labels,
            identity: (settings, fingerprint),
            kept: rows.to_kept(metric, exact, earlier).into(),
        };
        (rows, origin)
    }
}
