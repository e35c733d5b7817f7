//! The results of a comparison, as a table, a CSV file and a chart.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use wasserbed_plot::{Chart, ChartPanel, Measurement, Series};

use wasserbed::tsv_cell;
use wasserbed::{Ground, Picture, Result, output};

/// A family of models, which is one line of the chart.
#[derive(Clone, Copy)]
pub(super) enum Space {
    /// Clouds in a Euclidean space of this dimension.
    Clouds(usize),
    Vector(Ground),
}

impl Space {
    /// The points, dimension and ground of the largest model of at most `size` numbers.
    pub fn within(self, size: usize) -> Option<(usize, usize, Ground)> {
        match self {
            Self::Clouds(dim) => (size / dim > 1).then_some((size / dim, dim, Ground::Euclidean)),
            Self::Vector(ground) => Some((1, size, ground)),
        }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clouds(dim) => write!(formatter, "clouds in R^{dim}"),
            Self::Vector(ground) => write!(formatter, "{ground} vector"),
        }
    }
}

/// One trained model of a comparison.
#[derive(Clone, Debug, Serialize)]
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

impl Comparison {
    const FILES: [&str; 3] = ["distortion.csv", "distortion.svg", "distortion.png"];

    /// For each graph, the mean distortion of each space at each size. A star marks the lowest.
    pub fn table(&self) -> String {
        let mut text = String::new();
        for graph in graphs(&self.trials) {
            let mut columns: Vec<_> = graph.iter().map(|trial| trial.size).collect();
            columns.sort_unstable();
            columns.dedup();
            let mean = |space: &[Trial], size| {
                sizes(space)
                    .find(|runs| runs[0].size == size)
                    .map(|runs| over_seeds(runs).mean)
            };
            let mut line = |name: &str, cell: &dyn Fn(usize) -> String| {
                let cells: String = columns
                    .iter()
                    .map(|&size| format!("{:>11}", cell(size)))
                    .collect();
                let _ = writeln!(text, "{}", format!("{name:20}{cells}").trim_end());
            };
            let basis = if graph.iter().any(|trial| trial.estimate) {
                " (estimates)"
            } else {
                ""
            };
            line(&format!("{}{basis}", graph[0].graph), &|_| String::new());
            line("  numbers a node", &|size| format!("{size} "));
            for space in spaces(graph) {
                line(&format!("  {}", space[0].space), &|size| {
                    let lowest = spaces(graph)
                        .filter_map(|other| mean(other, size))
                        .reduce(f64::min);
                    match mean(space, size) {
                        Some(mean) => {
                            format!("{mean:.5}{}", if Some(mean) == lowest { '*' } else { ' ' })
                        }
                        None => "- ".into(),
                    }
                });
            }
            text.push('\n');
        }
        text + "* the lowest mean distortion at that size\n"
    }

    /// A row for each trial, under a header.
    pub fn csv(&self) -> String {
        let mut text =
            String::from("graph,space,size,points,dim,ground,seed,distortion,estimate,seconds\n");
        for Trial {
            graph,
            space,
            size,
            points,
            dim,
            ground,
            seed,
            distortion,
            estimate,
            seconds,
        } in &self.trials
        {
            let graph = tsv_cell(graph);
            let _ = writeln!(
                text,
                "{graph},{space},{size},{points},{dim},{ground},{seed},{distortion},{estimate},{seconds:.2}"
            );
        }
        text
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
        Self::FILES.map(|name| folder.as_ref().join(name))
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
