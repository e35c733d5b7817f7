//! Pretrained models that turn texts into vectors. This crate has none of its own.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use ndarray::Array2;
use wasserbed_io::quote;

use super::Model;
use crate::base::error::option;
use crate::{Error, Observer, Result};

/// Between two reports of progress.
const TEXTS_AT_ONCE: usize = 256;

/// Gives texts vectors, to be compared by their cosine.
pub trait Encoder: Debug + Send + Sync + RefUnwindSafe {
    /// What [`load`](dyn Encoder::load) would find it by, or `""`. A model records it.
    fn name(&self) -> &str;

    /// `[texts, dim]`, row by row. No part of a text may be left out.
    fn encode(&self, texts: &[&str], are_queries: bool) -> Result<Vec<f32>>;
}

/// Finds an encoder by its name. It keeps its vectors in the file, if one is given.
pub type EncoderLoader = fn(&str, Option<&Path>) -> Result<Arc<dyn Encoder>>;

static LOADER: OnceLock<EncoderLoader> = OnceLock::new();

impl dyn Encoder {
    /// Sets the process's loader, unless it has one. The Python package does so on import.
    pub fn set_loader(loader: EncoderLoader) {
        LOADER.get_or_init(|| loader);
    }

    /// Asks the process's loader.
    pub fn load(name: &str, cache: Option<&Path>) -> Result<Arc<dyn Encoder>> {
        let loader = LOADER.get().ok_or_else(|| {
            let cause = format!(
                "the encoder {} needs Python, which this program lacks",
                quote(name)
            );
            Error::resources(cause)
                .with("run pip install \"wasserbed[text]\", and use the command that it installs")
        })?;
        loader(name, cache)
    }

    /// Checked vectors. That of a blank text is 0.
    pub(crate) fn vectors(
        &self,
        texts: &[impl AsRef<str>],
        are_queries: bool,
        observer: &mut dyn Observer,
    ) -> Result<Array2<f32>> {
        let mut rows =
            Vec::from_iter((0..texts.len()).filter(|&it| !texts[it].as_ref().trim().is_empty()));
        // A batch is padded to its longest text.
        rows.sort_by_key(|&row| std::cmp::Reverse(texts[row].as_ref().len()));
        let mut table = None;
        for (batch, done) in rows.chunks(TEXTS_AT_ONCE).zip(0..) {
            observer.advance(
                "encoding",
                (done * TEXTS_AT_ONCE) as f64 / rows.len() as f64,
            )?;
            let some = Vec::from_iter(batch.iter().map(|&row| texts[row].as_ref().trim()));
            let numbers = self.encode(&some, are_queries)?;
            let dim = numbers.len() / batch.len();
            let table = table.get_or_insert_with(|| Array2::zeros((texts.len(), dim)));
            let is_whole = dim > 0 && numbers.len() == batch.len() * table.ncols();
            if !is_whole || !numbers.iter().all(|it| it.is_finite()) {
                let problem = "must give each text a finite vector, all of one length";
                return Err(Error::option("encoder", problem));
            }
            for (&row, vector) in batch.iter().zip(numbers.chunks(dim)) {
                table.row_mut(row).assign(&ndarray::aview1(vector));
            }
        }
        table.ok_or_else(|| Error::data("every text is empty"))
    }
}

impl Model {
    /// The name of the encoder that it was trained with, which is `""` if that had none.
    pub fn encoder_name(&self) -> Option<&str> {
        self.training.documents()?.encoder.as_deref()
    }

    /// `None` if the model uses term weights.
    pub(crate) fn encoder(&self) -> Result<Option<Arc<dyn Encoder>>> {
        match self.encoder_name() {
            _ if self.encoder.is_some() => Ok(self.encoder.clone()),
            None => Ok(None),
            Some("") => Err(Error::data(
                "the model was trained with an encoder that it cannot store",
            )
            .advise("give the same one again with {}", [option("encoder")])),
            Some(name) => <dyn Encoder>::load(name, None).map(Some),
        }
    }
}
