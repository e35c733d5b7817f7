//! The results of a comparison, as a table, a CSV file and a chart.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wasserbed::{Ground, Picture, Result, output, tsv_cell};
use wasserbed_plot::{Chart, ChartPanel, Measurement, Series};

/// One trained model of a comparison.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// The graph's name.
    pub graph: String,
    /// The family of models, such as `clouds in R^4` or `chebyshev vector`.
    pub space: String,
    /// The numbers that a node was allowed; it took `points` × `dim`.
    pub size: usize,
    /// Points in a cloud.
    pub points: usize,
    /// Coordinates of a point.
    pub dim: usize,
    /// The metric between points.
    pub ground: Ground,
    /// The cost is the ground distance to this power.
    // Only the score is read back from a journal, whose older lines lack this.
    #[serde(default)]
    pub p: f64,
    /// The run's seed.
    pub seed: u64,
    /// The mean of `|W - d| / d`, converged.
    pub distortion: f64,
    /// Whether that is from a sample of the pairs.
    pub estimate: bool,
    /// The run's wall time, on one thread.
    pub seconds: f64,
}

/// What [`compare`](super::compare) measured.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// By graph, then space, then size, then seed.
    pub trials: Vec<Trial>,
}

fn graphs(trials: &[Trial]) -> impl Iterator<Item = &[Trial]> {
    trials.chunk_by(|a, b| a.graph == b.graph)
}

fn spaces(graph: &[Trial]) -> impl Iterator<Item = &[Trial]> {
    graph.chunk_by(|a, b| a.space == b.space)
}

fn sizes(space: &[Trial]) -> impl Iterator<Item = &[Trial]> {
    space.chunk_by(|a, b| a.size == b.size)
}

fn over_seeds(runs: &[Trial]) -> Measurement {
    let values = runs.iter().map(|trial| trial.distortion);
    Measurement {
        x: (runs[0].points * runs[0].dim) as f64,
        mean: values.clone().sum::<f64>() / runs.len() as f64,
        low: values.clone().fold(f64::INFINITY, f64::min),
        high: values.fold(0.0, f64::max),
    }
}

/// The rows of one graph's spaces, and a column for each size.
fn table(graph: &[Trial]) -> String {
    let columns = BTreeSet::from_iter(graph.iter().map(|trial| trial.size));
    let line = |name: &str, cell: &dyn Fn(usize) -> String| {
        let cells = String::from_iter(columns.iter().map(|&size| format!("{:>11}", cell(size))));
        format!("  {name:23}{}\n", cells.trim_end())
    };
    let mean = |space: &[Trial], size| {
        let runs = sizes(space).find(|runs| runs[0].size == size)?;
        Some(over_seeds(runs).mean)
    };
    let mut text = graph[0].graph.clone();
    if graph.iter().any(|trial| trial.estimate) {
        text += " (estimates)";
    }
    text = text + "\n" + &line("numbers a node", &|size| format!("{size} "));
    for space in spaces(graph) {
        text += &line(&space[0].space, &|size| {
            let mut all = spaces(graph).filter_map(|other| mean(other, size));
            match mean(space, size) {
                Some(own) if all.any(|other| other < own) => format!("{own:.5} "),
                Some(own) => format!("{own:.5}*"),
                None => "- ".into(),
            }
        });
    }
    text + "\n"
}

impl Comparison {
    /// For each graph, the mean distortion of each space at each size. A star marks the lowest.
    pub fn table(&self) -> String {
        let tables = String::from_iter(graphs(&self.trials).map(table));
        tables + "* the lowest mean distortion at that size\n"
    }

    /// A row for each trial, under a header.
    pub fn csv(&self) -> String {
        let row = |trial: &Trial| {
            let (graph, space, size) = (tsv_cell(&trial.graph), &trial.space, trial.size);
            let shape = format!("{},{},{}", trial.points, trial.dim, trial.ground);
            let score = format!("{},{}", trial.distortion, trial.estimate);
            let (seed, seconds, p) = (trial.seed, trial.seconds, trial.p);
            format!("{graph},{space},{size},{shape},{seed},{score},{seconds:.2},{p}\n")
        };
        let header = "graph,space,size,points,dim,ground,seed,distortion,estimate,seconds,p\n";
        header.to_owned() + &String::from_iter(self.trials.iter().map(row))
    }

    /// A panel for each graph and a line for each space, with a band from the best seed to the worst.
    pub fn chart(&self) -> Picture {
        let series = |space: &[Trial]| Series {
            name: space[0]
                .space
                .replace("^2", "²")
                .replace("^3", "³")
                .replace("^4", "⁴"),
            measurements: sizes(space).map(over_seeds).collect(),
            dashed: space[0].points == 1,
        };
        let panel = |graph: &[Trial]| ChartPanel {
            title: graph[0].graph.clone(),
            series: spaces(graph).map(series).collect(),
        };
        let runs = graphs(&self.trials).flat_map(spaces).flat_map(sizes);
        let chart = Chart {
            caption: match runs.map(<[_]>::len).max() {
                Some(seeds @ 2..) => format!(
                    "Lower is better. A line is the mean of {seeds} seeds, and its band their range."
                ),
                _ => "Lower is better. One seed.".into(),
            },
            x_label: "numbers a node".into(),
            y_label: "mean distortion".into(),
            panels: graphs(&self.trials).map(panel).collect(),
        };
        Picture::new(chart.draw(), Vec::new())
    }

    /// The files that [`Self::save`] writes in a folder: the CSV, and the chart as SVG and PNG.
    pub fn files(folder: impl AsRef<Path>) -> [PathBuf; 3] {
        ["distortion.csv", "distortion.svg", "distortion.png"]
            .map(|name| folder.as_ref().join(name))
    }

    /// Writes [`Self::files`], creating the folder if need be.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        output::create_folder(folder.as_ref())?;
        let [csv, pictures @ ..] = Self::files(folder);
        output::write_bytes(&csv, self.csv())?;
        let chart = self.chart();
        pictures
            .iter()
            .try_for_each(|path| chart.save(path, &mut ()))
    }
}
