//! Processes that train one model together. Each runs the same code on the same input, does its
//! part of whatever is slow, and gets the others' parts.

mod collectives;

use std::any::type_name;
use std::fmt::Debug;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasserbed_stats::Share;

use crate::{Error, Result};
use collectives::Collectives;

/// How the processes of a job reach each other, such as through an MPI communicator. Every process
/// makes the same calls in the same order, one at a time but not always from the same thread.
pub trait Exchange: Debug + Send + Sync + RefUnwindSafe {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn ranks(&self) -> usize;

    /// The bytes of every process, one after another, as `MPI_Allgatherv` gives. `sizes` has the
    /// length of each one's.
    fn gather(&self, own: Vec<u8>, sizes: &[usize]) -> io::Result<Vec<u8>>;

    /// The sums of every process's numbers, place by place, as `MPI_Allreduce` gives.
    fn sum(&self, own: Vec<i64>) -> io::Result<Vec<i64>>;
}

/// This process's part in a job, for [`TrainOptions::team`](crate::TrainOptions::team). The default
/// is a process on its own. A team that has failed stays failed, so make one for each run.
#[derive(Clone, Debug, Default)]
pub struct Team(Option<Arc<Collectives>>);

impl Team {
    /// A team of all the processes that `exchange` reaches.
    pub fn new(exchange: impl Exchange + 'static) -> Self {
        Self(Some(Arc::new(Collectives::new(Box::new(exchange)))))
    }

    /// Whether this is the one process that should print and write.
    pub fn is_leader(&self) -> bool {
        self.rank() == 0
    }

    /// Does `work` and waits for every process to end its own. It fails in all if one has failed or
    /// panicked. Training does this itself; wrap in it whatever else can fail, such as reading, or the
    /// others would wait for ever.
    pub fn together<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(collectives) = &self.0 else {
            return work();
        };
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(value)) => collectives.gather("the end", Vec::new()).map(|_| value),
            Ok(Err(error)) => {
                collectives.withdraw(&error);
                Err(error)
            }
            Err(panic) => {
                collectives.withdraw(&Error::resources("it panicked"));
                resume_unwind(panic)
            }
        }
    }

    /// Whether there is an exchange, even with one process. The result then follows the shards.
    pub(crate) fn is_joined(&self) -> bool {
        self.0.is_some()
    }

    fn rank(&self) -> usize {
        self.0.as_ref().map_or(0, |team| team.exchange.rank())
    }

    /// The number of processes.
    pub fn ranks(&self) -> usize {
        self.0.as_ref().map_or(1, |team| team.exchange.ranks())
    }

    /// The bytes that this process has given to exchanges.
    pub(crate) fn sent(&self) -> u64 {
        self.0.as_ref().map_or(0, |team| team.sent())
    }

    /// This process's run of `count` parts.
    pub(crate) fn own(&self, count: usize) -> Range<usize> {
        let bound = |rank: usize| (count as u128 * rank as u128 / self.ranks() as u128) as usize;
        bound(self.rank())..bound(self.rank() + 1)
    }

    fn others(&self) -> Option<&Collectives> {
        self.0.as_deref().filter(|_| self.ranks() > 1)
    }

    /// Every process's numbers, one after another.
    pub(crate) fn join<T: Pod>(&self, own: Vec<T>) -> Result<Vec<T>> {
        let Some(collectives) = self.others() else {
            return Ok(own);
        };
        let (all, _) = collectives.gather(type_name::<[T]>(), bytemuck::cast_slice(&own).into())?;
        Ok(bytemuck::pod_collect_to_vec(&all))
    }

    /// Every process's values, one after another.
    pub(crate) fn collect<T: Serialize + DeserializeOwned>(&self, own: Vec<T>) -> Result<Vec<T>> {
        let Some(collectives) = self.others() else {
            return Ok(own);
        };
        let garbled = |cause| Error::resources(format!("the ranks' messages are garbled: {cause}"));
        let bytes = postcard::to_stdvec(&own).map_err(garbled)?;
        let (bytes, sizes) = collectives.gather(type_name::<T>(), bytes)?;
        let (mut rest, mut own, mut all) = (&bytes[..], own, Vec::new());
        for (rank, size) in sizes.into_iter().enumerate() {
            let part = rest.split_off(..size).unwrap_or_default();
            match rank == self.rank() {
                true => all.append(&mut own),
                false => all.extend(postcard::from_bytes::<Vec<T>>(part).map_err(garbled)?),
            }
        }
        Ok(all)
    }

    /// The sums over the processes, which as integers do not depend on their order.
    pub(crate) fn sum(&self, own: Vec<i64>) -> Result<Vec<i64>> {
        match self.others() {
            Some(collectives) => collectives.sum(own),
            None => Ok(own),
        }
    }

    /// Fails unless every process has the same `value`. `problem` ends "rank 1 …".
    pub(crate) fn require_same(&self, value: String, problem: &str) -> Result<()> {
        let all = self.collect(vec![value])?;
        match all.iter().position(|value| *value != all[0]) {
            Some(rank) => Err(Error::resources(format!("rank {rank} {problem}"))),
            None => Ok(()),
        }
    }
}

impl Share<Error> for Team {
    fn is_alone(&self) -> bool {
        self.ranks() == 1
    }

    fn own(&self, count: usize) -> Range<usize> {
        Team::own(self, count)
    }

    fn join(&self, own: Vec<f32>) -> Result<Vec<f32>> {
        Team::join(self, own)
    }
}
