//! The default recipe: clouds fitted to the similarities of vectors from the corpus's counts.

use ndarray::ArcArray2;

use super::corpus::Corpus;
use crate::input::vectors::View;
use crate::task::affinity::{Affinities, Neighborhoods, Target};
use crate::train::{Identity, Plan, Setup, Task, Work};
use crate::{Geometry, Result};

const REG: f64 = 0.1;

pub(super) struct Similar<'a> {
    corpus: &'a mut Corpus,
    geometry: Geometry,
    target: Target,
}

impl<'a> Similar<'a> {
    pub fn new(corpus: &'a mut Corpus, setup: &Setup) -> Result<Self> {
        let geometry = corpus.geometry(REG, setup)?;
        // In one or two dimensions, or on a bounded ground, only the order of distances can be fitted.
        let fits_ranks = geometry.dim <= 2 || geometry.bounded;
        let target = if fits_ranks {
            Target::RANKS
        } else {
            Target::Cosines
        };
        Ok(Self {
            corpus,
            geometry,
            target,
        })
    }
}

impl Task for Similar<'_> {
    type Prepared = (ArcArray2<f32>, Neighborhoods);

    fn identity(&self) -> Identity {
        self.corpus.identity(None)
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Self::Prepared> {
        let (geometry, items) = (&self.geometry, self.corpus.vocabulary.labels.len());
        let preparing = self.corpus.check_cost(geometry, setup)?;
        let pairs = self.target.pairs(items, setup);
        setup.forecast(geometry, Work { pairs, preparing })?;
        let vectors = self.corpus.word_vectors(setup)?;
        let near = Neighborhoods::find(View::Dense(vectors.view()), items, setup)?;
        Ok((vectors, near))
    }

    fn plan<'a>(&'a mut self, prepared: &'a Self::Prepared, setup: &Setup) -> Result<Plan<'a>> {
        let (vectors, neighborhoods) = prepared;
        let affinities = Affinities {
            labels: &self.corpus.vocabulary.labels,
            vectors: View::Dense(vectors.view()),
            counts: Some(&self.corpus.vocabulary.counts),
            target: self.target,
            neighborhoods,
        };
        affinities.plan(self.geometry, setup)
    }
}
