//! Each collective call begins with a handshake: an all-gather of (topic, size). A rank that has
//! failed sends its error in the next handshake instead, so no other rank waits for ever.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Exchange;
use crate::base::fingerprint::Fingerprint;
use crate::{Error, Result};

/// Topics that end the job.
const FAILED: u64 = u64::MAX;
const INTERRUPTED: u64 = u64::MAX - 1;

#[derive(Debug)]
pub(super) struct Collectives {
    pub exchange: Box<dyn Exchange>,
    /// Every rank knows of a failure, and none will call again.
    is_over: AtomicBool,
    sent: AtomicU64,
}

impl Collectives {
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
        let sizes = self.handshake(number(topic), own.len(), "")?;
        if sizes.iter().all(|&size| size == 0) {
            return Ok((own, sizes));
        }
        let all = self.exchange.gather(own, &sizes);
        Ok((all.map_err(|cause| self.broken(cause))?, sizes))
    }

    pub fn sum(&self, own: Vec<i64>) -> Result<Vec<i64>> {
        let topic = number(&format!("a sum of {}", own.len()));
        self.handshake(topic, size_of_val(&own[..]), "")?;
        self.exchange.sum(own).map_err(|cause| self.broken(cause))
    }

    /// Tells the other ranks of a failure, unless they know of one.
    pub fn withdraw(&self, error: &Error) {
        let (topic, message) = match error.is_interrupted() {
            true => (INTERRUPTED, String::new()),
            false => (FAILED, error.to_string()),
        };
        // The handshake always fails, and its error says no more than this one.
        let _ = self.handshake(topic, message.len(), &message);
    }

    /// Each process's `size`, if all have given the same `topic`.
    fn handshake(&self, topic: u64, size: usize, message: &str) -> Result<Vec<usize>> {
        if self.is_over.load(Relaxed) {
            return Err(Error::resources("the job has already failed"));
        }
        let own = [topic, size as u64].map(u64::to_le_bytes).concat();
        self.sent.fetch_add((own.len() + size) as u64, Relaxed);
        let sizes = vec![own.len(); self.exchange.ranks()];
        let all = (self.exchange.gather(own, &sizes)).map_err(|cause| self.broken(cause))?;
        let words = Vec::from_iter(all.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let answers = words.as_chunks::<2>().0;
        if topic < INTERRUPTED && answers.iter().all(|answer| answer[0] == topic) {
            return Ok(answers.iter().map(|answer| answer[1] as usize).collect());
        }
        self.is_over.store(true, Relaxed);
        let first = |topic: u64| answers.iter().position(|answer| answer[0] == topic);
        if let Some(rank) = first(FAILED) {
            let mut sizes = vec![0; answers.len()];
            sizes[rank] = answers[rank][1] as usize;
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
