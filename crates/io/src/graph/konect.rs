//! KONECT's edge lists. The first comment gives the kind of graph and what its third column is, and
//! the second the numbers of rows and of nodes.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::builder::Builder;
use super::weight::{WeightReader, is_written_zero};
use super::{Edge, Relations, sides};
use crate::error::{Error, Result, quoted};
use crate::notes::{Notes, count};
use crate::table::number::is_integer;
use crate::table::{Dialect, Row, Table};
use crate::{ReadOptions, Remedy, Sides, limits, settings};

/// What the third column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    /// How many edges the row stands for.
    Counts,
    /// 1 for an edge that is added, and -1 for one that is removed.
    Changes,
    /// Weights, of which 0 is no edge.
    Amounts,
    /// Numbers on a scale in which 0 is like any other.
    Ratings,
}

pub(super) struct Konect {
    is_directed: bool,
    /// Each side is numbered from 1.
    is_bipartite: bool,
    values: Values,
    /// The numbers of rows, and of nodes at either end.
    sizes: Option<[u64; 3]>,
}

impl Konect {
    pub fn of(table: &Table) -> Option<Self> {
        let words = |line: usize| Some(table.preamble.get(line)?.split_whitespace());
        let [shape @ ("sym" | "asym" | "bip"), values] = words(0)?.collect::<Vec<_>>()[..] else {
            return None;
        };
        let numbers = words(1).into_iter().flatten().map(|word| word.parse().ok());
        let sizes: Option<Vec<u64>> = numbers.collect();
        Some(Self {
            is_directed: shape == "asym",
            is_bipartite: shape == "bip",
            values: match values {
                "unweighted" | "positive" => Values::Counts,
                "dynamic" => Values::Changes,
                "posweighted" | "multiposweighted" | "signed" | "multisigned" => Values::Amounts,
                _ => Values::Ratings,
            },
            sizes: sizes.and_then(|sizes| sizes.try_into().ok()),
        })
    }

    pub fn read(&self, mut table: Table, options: &ReadOptions) -> Result<Relations> {
        split_at_any_space(&mut table, options);
        table.settle_header(options, Table::first_row_names_pairs)?;
        // Any row may leave out the third and fourth columns.
        table.width = (table.sample.iter().map(Row::width)).fold(table.width, usize::max);
        let ends = table.ends(options)?;
        let has_values = table.width > 2 && ends.0.max(ends.1) < 2;
        let is_weighted = has_values && matches!(self.values, Values::Amounts | Values::Ratings);
        let column = match options.ignore_weights {
            true => None,
            false => (table.chosen(settings::WEIGHT_COLUMN, options.weight.as_deref())?)
                .or(is_weighted.then_some(2)),
        };
        let are_counts = self.values == Values::Counts && column == Some(2);
        let has_repeats = self.values == Values::Counts
            && has_values
            && table.cells(2).any(|cell| !["", "1"].contains(&cell));
        let mut weights = WeightReader::new(table.numbers(column.as_slice(), options)?);

        let mut graph = Builder::default();
        let (mut changes, mut is_zero, mut row) = (Vec::new(), Vec::new(), Row::default());
        while table.next_row(&mut row)? {
            if row.len() > 4 {
                table.check_width(&row)?;
            }
            let (from, to) = (table.label(&row, ends.0)?, table.label(&row, ends.1)?);
            let weight = match column {
                Some(2) if self.values == Values::Changes => 1.0,
                Some(2) if are_counts && row.cell(2).is_empty() => 1.0,
                Some(column) => weights.parse(row.cell(column), row.line)?,
                None => 1.0,
            };
            graph.edge(from, to, weight)?;
            match self.values {
                Values::Changes => changes.push(change(&row)?),
                Values::Amounts => is_zero.push(is_written_zero(row.cell(2))),
                _ => {}
            }
        }
        weights.finish_edges(&graph.edges, &mut graph.notes)?;

        let is_two_sided =
            options.sides == Sides::Two || (options.sides == Sides::Guess && self.is_bipartite);
        let mut notes = table.notes(weights.numbers);
        notes.add(table.describe_ends(ends));
        if let Some(column) = column {
            notes.add(format!("weights from {}", table.column_name(column)));
        }
        let zeros = is_zero.iter().filter(|&&is_zero| is_zero).count() as u64;
        notes.warn_of(zeros, "row", "skipped for a weight of 0, which is no edge");
        if self.values == Values::Changes {
            notes.add("edges that remain after the last change");
        } else if has_repeats && column.is_none() && !options.ignore_weights {
            let counts = [settings::column(settings::WEIGHT_COLUMN, 2)];
            let remedy = Remedy::new("pass {} to add them up as weights", counts);
            notes.advise("the counts of repeated edges were not used", remedy);
        }
        graph.directed = self.is_directed;
        graph.weighted = column.is_some();
        graph.weight_name = are_counts.then(|| "count".into());
        let declared = self.declared_nodes(&graph, is_two_sided, &mut notes)?;
        let mut relations = graph.finish("KONECT edge list", notes)?;
        if is_two_sided {
            relations = relations.keep_sides_apart(sides::UNNAMED);
        }
        // Edges are dropped only here, since they show which side a node is on.
        let mut is_zero = is_zero.into_iter();
        relations.edges.retain(|_| is_zero.next() != Some(true));
        let edges = &mut relations.edges;
        if self.values == Values::Changes {
            // Rows need not be in the order of their times.
            let mut rows = Vec::from_iter(edges.iter().copied().zip(changes));
            rows.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
            let mut copies = self.sums(rows.into_iter().map(|(edge, (_, change))| (edge, change)));
            edges.retain(|edge| copies.remove(&self.pair(edge)) > Some(0.0));
        } else if are_counts {
            let mut sums = self.sums(edges.iter().map(|&edge| (edge, edge.weight)));
            let summed = |edge: &Edge| {
                let weight = sums.remove(&self.pair(edge))?;
                Some(Edge { weight, ..*edge })
            };
            *edges = edges.iter().filter_map(summed).collect();
        }
        relations.labels = with_isolated(relations.labels, declared, is_two_sided);
        Ok(relations)
    }

    fn pair(&self, edge: &Edge) -> (u32, u32) {
        match self.is_directed || self.is_bipartite {
            true => (edge.from, edge.to),
            false => edge.pair(),
        }
    }

    /// Each pair's sum of `amounts`, which at no time falls below 0.
    fn sums(&self, amounts: impl Iterator<Item = (Edge, f64)>) -> HashMap<(u32, u32), f64> {
        let mut sums: HashMap<_, f64> = HashMap::default();
        for (edge, amount) in amounts {
            let sum = sums.entry(self.pair(&edge)).or_default();
            *sum = (*sum + amount).clamp(0.0, f64::MAX);
        }
        sums
    }

    /// The declared numbers of nodes, or none unless the rows agree with them.
    fn declared_nodes(&self, graph: &Builder, is_two: bool, notes: &mut Notes) -> Result<[u64; 2]> {
        let Some([declared, left, right]) = self.sizes else {
            return Ok([0; 2]);
        };
        let rows = graph.edges.len() as u64;
        if declared != rows {
            let rows = count(rows, "row");
            notes.warn(format!("the file has {rows} where {declared} are declared"));
        }
        let most = left.max(right);
        let is_declared = |id: &String| {
            is_integer(id) && !id.starts_with('0') && id.parse().is_ok_and(|id: u64| id <= most)
        };
        // The first rows of a large file are not a graph of mostly isolated nodes.
        if rows < declared / 2 || !graph.labels().iter().all(is_declared) {
            return Ok([0; 2]);
        }
        let sizes = if is_two { [left, right] } else { [most, 0] };
        limits::check_declared_nodes(sizes[0].saturating_add(sizes[1]), rows, 2)?;
        Ok(sizes)
    }
}

/// Adds the nodes up to `sizes` that no row names.
fn with_isolated(labels: Vec<String>, sizes: [u64; 2], is_two_sided: bool) -> Vec<String> {
    let mut labels = IndexSet::<_, foldhash::fast::RandomState>::from_iter(labels);
    for (side, size) in sides::UNNAMED.iter().zip(sizes) {
        labels.extend((1..=size).map(|id| match is_two_sided {
            true => format!("{side}:{id}"),
            false => id.to_string(),
        }));
    }
    labels.into_iter().collect()
}

/// One row may have both tabs and spaces between its columns.
fn split_at_any_space(table: &mut Table, options: &ReadOptions) {
    let has_space = |row: &Row| row.cells().any(|cell| cell.contains(' '));
    let is_numbered = |row: &Row| row.cell(0).split(' ').all(is_integer);
    if options.separator.is_none()
        && table.dialect.separator == '\t'
        && table.sample.iter().any(has_space)
        && table.sample.iter().all(is_numbered)
    {
        table.dialect = Dialect::SPACES;
        for row in &mut table.sample {
            Dialect::SPACES.split(&row.cells().collect::<Vec<_>>().join(" "), row);
        }
    }
}

/// The time of a row of changes, and the change: 1 if it adds its edge, and -1 if it removes it.
fn change(row: &Row) -> Result<(f64, f64)> {
    let refuse = |column: usize, what: &str| {
        let cause = format!("{} is not {what}", quoted(row.cell(column)));
        Error::at(row.line, cause).remedy("correct or remove the row")
    };
    let Ok(change @ (1.0 | -1.0)) = row.cell(2).parse::<f64>() else {
        return Err(refuse(2, "1 or -1, which add and remove an edge"));
    };
    let time = match row.cell(3) {
        "" => 0.0,
        cell => cell.parse().map_err(|_| refuse(3, "a time"))?,
    };
    Ok((time, change))
}
