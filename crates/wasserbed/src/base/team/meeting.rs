//! Every exchange begins with a roll call of one size. A process that has failed comes to the next
//! one with its error, whatever the others have come for, so none is left waiting.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Exchange;
use crate::base::fingerprint::Fingerprint;
use crate::{Error, Result};

/// In the place of a topic.
const FAILED: u64 = u64::MAX;
const INTERRUPTED: u64 = u64::MAX - 1;

#[derive(Debug)]
pub(super) struct Meetings {
    pub exchange: Box<dyn Exchange>,
    /// Every process knows of a failure, and none will come again.
    is_over: AtomicBool,
    sent: AtomicU64,
}

impl Meetings {
    pub fn new(exchange: Box<dyn Exchange>) -> Self {
        Self {
            exchange,
            is_over: false.into(),
            sent: 0.into(),
        }
    }

    pub fn sent(&self) -> u64 {
        self.sent.load(Relaxed)
    }

    /// Everyone's bytes, and how many are from each.
    pub fn gather(&self, topic: &str, own: Vec<u8>) -> Result<(Vec<u8>, Vec<usize>)> {
        let sizes = self.call_roll(number(topic), own.len(), "")?;
        if sizes.iter().all(|&size| size == 0) {
            return Ok((own, sizes));
        }
        let all = self.exchange.gather(own, &sizes);
        Ok((all.map_err(|cause| self.broken(cause))?, sizes))
    }

    pub fn sum(&self, own: Vec<i64>) -> Result<Vec<i64>> {
        let topic = number(&format!("a sum of {}", own.len()));
        self.call_roll(topic, size_of_val(&own[..]), "")?;
        self.exchange.sum(own).map_err(|cause| self.broken(cause))
    }

    /// Tells the others, unless they know.
    pub fn withdraw(&self, error: &Error) {
        let (topic, message) = match error.is_interrupted() {
            true => (INTERRUPTED, String::new()),
            false => (FAILED, error.to_string()),
        };
        // It can only fail, and with no better reason than this process has.
        let _ = self.call_roll(topic, message.len(), &message);
    }

    /// Each process's `size`, if all have come for the same `topic`.
    fn call_roll(&self, topic: u64, size: usize, message: &str) -> Result<Vec<usize>> {
        if self.is_over.load(Relaxed) {
            return Err(Error::resources("the job has already failed"));
        }
        let own = [topic, size as u64].map(u64::to_le_bytes).concat();
        self.sent.fetch_add((own.len() + size) as u64, Relaxed);
        let sizes = vec![own.len(); self.exchange.ranks()];
        let all = (self.exchange.gather(own, &sizes)).map_err(|cause| self.broken(cause))?;
        let words = Vec::from_iter(all.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let roll = words.as_chunks::<2>().0;
        if topic < INTERRUPTED && roll.iter().all(|answer| answer[0] == topic) {
            return Ok(roll.iter().map(|answer| answer[1] as usize).collect());
        }
        self.is_over.store(true, Relaxed);
        let first = |topic: u64| roll.iter().position(|answer| answer[0] == topic);
        if let Some(rank) = first(FAILED) {
            let mut sizes = vec![0; roll.len()];
            sizes[rank] = roll[rank][1] as usize;
            let own = if rank == self.exchange.rank() {
                message
            } else {
                ""
            };
            let message = self.exchange.gather(own.into(), &sizes);
            let message = message.map_err(|cause| self.broken(cause))?;
            let message = String::from_utf8_lossy(&message);
            return Err(Error::resources(format!("rank {rank} failed: {message}")));
        }
        Err(match first(INTERRUPTED) {
            Some(_) => Error::interrupted(None),
            None => Error::resources(
                "the ranks are not doing the same work; give each the same version, input, options and checkpoint",
            ),
        })
    }

    fn broken(&self, cause: std::io::Error) -> Error {
        self.is_over.store(true, Relaxed);
        Error::resources(format!("the ranks cannot reach each other: {cause}"))
    }
}

fn number(topic: &str) -> u64 {
    Fingerprint::default()
        .add(topic.as_bytes())
        .checksum()
        .into()
}
