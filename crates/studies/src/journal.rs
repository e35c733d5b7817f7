//! The finished runs of a study, a line of JSON each, so that a stopped study can carry on.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasserbed::output::{self, Lock};
use wasserbed::{Error, ErrorKind, Observer, Result};

/// The name of the file in a study's folder that lists its finished runs.
pub const JOURNAL: &str = "runs.jsonl";
/// How every line begins.
const START: &[u8] = br#"{"key":"#;

#[derive(Serialize, Deserialize)]
struct Line<T> {
    /// The version, and all else that the run's result depends on.
    key: String,
    run: T,
}

pub(crate) struct Journal<T> {
    pub path: PathBuf,
    runs: HashMap<String, T>,
    /// The file may end in part of a line, which a kill or a full disk has left.
    is_torn: bool,
    has_warned: bool,
    _lock: Lock,
}

fn versioned(key: &str) -> String {
    format!("{} {key}", env!("CARGO_PKG_VERSION"))
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    pub fn open(path: &Path, observer: &mut dyn Observer) -> Result<Self> {
        output::check(path)?;
        let mut lock = Lock::take(path)?;
        if let Some(warning) = lock.warning.take() {
            observer.report(warning);
        }
        let bytes = match path.is_file() {
            true => fs::read(path).map_err(Error::file("read", path))?,
            false => Vec::new(),
        };
        if bytes.iter().zip(START).any(|(found, own)| found != own) {
            let cause = format!("{} exists and is not a study's runs", path.display());
            return Err(Error::data(cause).with("delete it, or choose another name"));
        }
        let lines = bytes.split(|&byte| byte == b'\n');
        let lines = lines.filter_map(|line| serde_json::from_slice::<Line<T>>(line).ok());
        Ok(Self {
            path: path.into(),
            runs: lines.map(|line| (line.key, line.run)).collect(),
            is_torn: bytes.last().is_some_and(|&last| last != b'\n'),
            has_warned: false,
            _lock: lock,
        })
    }

    /// The run that had this key when the file was opened.
    pub fn find(&self, key: &str) -> Option<&T> {
        self.runs.get(&versioned(key))
    }

    /// Appends a run. A failure is a warning, once, so that the study goes on.
    pub fn record(&mut self, key: &str, run: &T, observer: &mut dyn Observer) {
        let key = versioned(key);
        let written = self.append(&json!(Line { key, run }).to_string());
        self.is_torn = written.is_err();
        if let Err(error) = written.map_err(Error::file("write", &self.path))
            && !std::mem::replace(&mut self.has_warned, true)
        {
            observer.warn(format!(
                "{error}; the study goes on without saving this run"
            ));
        }
    }

    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = File::options().append(true).create(true).open(&self.path)?;
        let is_begun = self.is_torn && file.metadata()?.len() > 0;
        file.write_all(format!("{}{line}\n", if is_begun { "\n" } else { "" }).as_bytes())?;
        file.sync_data()
    }

    /// Makes an interruption say how to carry on. Any other error passes through.
    pub fn explain(&self, error: Error) -> Error {
        if !error.is_interrupted() {
            return error;
        }
        let cause = format!(
            "interrupted; each finished run is in {}",
            self.path.display()
        );
        Error::new(ErrorKind::Interrupted(Some(self.path.clone())), cause)
            .with("start the study again to carry it on")
    }
}
