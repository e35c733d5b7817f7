//! The vectors of a run: those that the base kept, and then the new ones.

use std::sync::Arc;

use super::new_labels;
use crate::input::vectors::Rows;
use crate::model::{KeptVectors, Metric, Scaling, SourceData, TaskSettings, VectorsSettings};
use crate::train::{Fingerprint, Identity, Setup};
use crate::{Error, Result, VectorTable, warn_about};

pub(super) struct Input {
    pub labels: Vec<String>,
    pub rows: Rows,
    pub metric: Metric,
    settings: VectorsSettings,
    scaling: Option<Arc<Scaling>>,
}

/// What a task still needs of its [`Input`] once it has taken the rows.
pub(super) struct Origin {
    pub labels: Vec<String>,
    pub identity: Identity,
    pub kept: Arc<KeptVectors>,
    scaling: Option<Arc<Scaling>>,
}

impl Origin {
    pub fn source(&self) -> SourceData {
        SourceData {
            vectors: Some(self.kept.clone()),
            scaling: self.scaling.clone(),
            ..SourceData::default()
        }
    }
}

/// See [`Work::preparing`](crate::train::Work::preparing): finding one vector's neighbours.
pub(super) fn search_work(dim: usize) -> f64 {
    60.0 + 0.5 * dim.min(4096) as f64
}

impl Input {
    pub fn new(mut table: VectorTable, settings: VectorsSettings, setup: &Setup) -> Result<Self> {
        let (mut labels, metric) = (std::mem::take(&mut table.labels), settings.metric);
        let (rows, scaling) = match setup.base {
            None if labels.len() < 2 => {
                let problem = "there is only one vector, and it takes two to be neighbours";
                return Err(Error::data(problem));
            }
            None => {
                let scaling = table.scaling(metric, settings.standardize)?.map(Arc::new);
                (table.into_rows(metric, scaling.as_deref(), None)?, scaling)
            }
            Some(base) => {
                base.require_task(&["vectors"])?;
                let old = Rows::of_model(base)?;
                table.align(&settings.columns)?;
                if old.dim() != table.rows.dim() {
                    let (old, new) = (old.dim(), table.rows.dim());
                    return Err(Error::data(format!(
                        "the model was trained on vectors of {old} numbers, but the new ones have {new}"
                    )));
                }
                let (scaling, is_numbered) = (base.source()?.scaling.clone(), table.is_numbered);
                let new = table.into_rows(metric, scaling.as_deref(), Some(&old))?;
                match is_numbered {
                    true => labels = new_labels::numbered(base, labels.len()),
                    false => new_labels::tell_apart(&mut labels, &new, base, &old, setup.run),
                }
                let mapping = setup.map_rows(&labels)?;
                labels = mapping.labels;
                let added = mapping.new.iter().map(|&item| item as usize);
                (old.followed_by(&new, added), scaling)
            }
        };
        Ok(Self {
            labels,
            rows,
            metric,
            settings,
            scaling,
        })
    }

    pub fn warn(&self, is_map: bool, setup: &Setup) {
        let (run, frozen, items) = (setup.run, setup.frozen(), self.labels.len());
        if let Some(note) = self.rows.rounding_note(self.metric) {
            run.warn(note);
        }
        let zeros = (frozen..items).filter(|&row| self.is_null(row));
        let outcome = if is_map {
            "they are unplaced"
        } else {
            "their clouds mean nothing"
        };
        let what = match self.metric {
            Metric::Correlation => {
                format!("vectors whose numbers are all equal have no correlation, so {outcome}")
            }
            _ => format!("vectors that are all zeros have no direction, so {outcome}"),
        };
        warn_about(
            &mut { run },
            &what,
            &Vec::from_iter(zeros.map(|row| &self.labels[row])),
        );
    }

    /// Whether a row is 0 under the cosine, and so has no neighbours.
    pub fn is_null(&self, row: usize) -> bool {
        self.metric != Metric::Euclidean && self.rows.is_zero(row)
    }

    /// Splits off the rows. `spread` is the map's.
    pub fn into_rows(self, spread: Option<f64>, setup: &Setup) -> (Rows, Origin) {
        let Self {
            labels,
            rows,
            metric,
            settings,
            scaling,
        } = self;
        let mut fingerprint = Fingerprint::default();
        rows.add_to(fingerprint.add_labels(labels.iter().map(String::as_str)));
        // Rounding is by a vector's largest number, which may be far above the gaps between vectors.
        let exact = spread.is_some() && (metric == Metric::Euclidean || rows.are_nearly_parallel());
        let earlier = setup.base.and_then(|base| base.vectors().ok());
        let settings = TaskSettings::Vectors(VectorsSettings { spread, ..settings });
        let origin = Origin {
            labels,
            identity: (settings, fingerprint),
            kept: rows.to_kept(metric, exact, earlier).into(),
            scaling,
        };
        (rows, origin)
    }
}
