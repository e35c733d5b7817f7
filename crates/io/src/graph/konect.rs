//! KONECT's edge lists. The first comment gives the kind of graph and what its third column is, and
//! the second the numbers of rows and of nodes.

use foldhash::HashMap;

use super::builder::Builder;
use super::weight::{WeightReader, is_written_zero};
use super::{Edge, Relations, sides};
use crate::error::{Error, Result, quoted};
use crate::notes::{Notes, count};
use crate::table::number::is_integer;
use crate::table::{Dialect, Row, Table};
use crate::{ReadOptions, Remedy, Sides, limits, settings};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Undirected,
    Directed,
    /// Each side is numbered from 1.
    Bipartite,
}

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
    shape: Shape,
    values: Values,
    /// The numbers of rows, and of nodes at either end.
    sizes: Option<[u64; 3]>,
}

impl Konect {
    pub fn of(table: &Table) -> Option<Self> {
        let words = |line: usize| Some(table.preamble.get(line)?.split_whitespace());
        let [shape, values] = words(0)?.collect::<Vec<_>>()[..] else {
            return None;
        };
        let sizes = words(1).and_then(|words| {
            let sizes: Option<Vec<u64>> = words.map(|word| word.parse().ok()).collect();
            sizes?.try_into().ok()
        });
        Some(Self {
            shape: match shape {
                "sym" => Shape::Undirected,
                "asym" => Shape::Directed,
                "bip" => Shape::Bipartite,
                _ => return None,
            },
            values: match values {
                "unweighted" | "positive" => Values::Counts,
                "dynamic" => Values::Changes,
                "posweighted" | "multiposweighted" | "signed" | "multisigned" => Values::Amounts,
                _ => Values::Ratings,
            },
            sizes,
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

        let is_two_sided = options.sides == Sides::Two
            || (options.sides == Sides::Guess && self.shape == Shape::Bipartite);
        let mut notes = table.notes(weights.numbers);
        notes.add(table.describe_ends(ends));
        if let Some(column) = column {
            notes.add(format!("weights from {}", table.column_name(column)));
        }
        let fate = "skipped for a weight of 0, which is no edge";
        let zeros = is_zero.iter().filter(|&&is_zero| is_zero).count();
        notes.warn_of(zeros as u64, "row", fate);
        if self.values == Values::Changes {
            notes.add("edges that remain after the last change");
        } else if has_repeats && column.is_none() && !options.ignore_weights {
            let counts = [settings::column(settings::WEIGHT_COLUMN, 2)];
            let remedy = Remedy::new("pass {} to add them up as weights", counts);
            notes.advise("the counts of repeated edges were not used", remedy);
        }
        graph.directed = self.shape == Shape::Directed;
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
        let is_ordered = self.shape != Shape::Undirected;
        if self.values == Values::Changes {
            relations.edges = remaining(&relations.edges, &changes, is_ordered);
        } else if are_counts {
            relations.edges = added_up(&relations.edges, is_ordered);
        }
        if let Some(sizes) = declared {
            add_isolated(&mut relations.labels, sizes, is_two_sided);
        }
        Ok(relations)
    }

    /// The declared numbers of nodes, if the rows agree with them.
    fn declared_nodes(
        &self,
        graph: &Builder,
        is_two_sided: bool,
        notes: &mut Notes,
    ) -> Result<Option<[u64; 2]>> {
        let Some([declared, left, right]) = self.sizes else {
            return Ok(None);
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
            return Ok(None);
        }
        let sizes = match is_two_sided {
            true => [left, right],
            false => [most, 0],
        };
        limits::check_declared_nodes(sizes[0].saturating_add(sizes[1]), rows, 2)?;
        Ok(Some(sizes))
    }
}

/// Adds the nodes up to `sizes` that no row names.
fn add_isolated(labels: &mut Vec<String>, sizes: [u64; 2], is_two_sided: bool) {
    let mut is_named = sizes.map(|size| vec![false; size as usize + 1]);
    for label in labels.iter() {
        let (side, id) = label.split_once(':').unwrap_or(("", label));
        let named = &mut is_named[usize::from(side == sides::UNNAMED[1])];
        if let Some(named) = id.parse().ok().and_then(|id: usize| named.get_mut(id)) {
            *named = true;
        }
    }
    for (side, is_named) in sides::UNNAMED.iter().zip(is_named) {
        let missing = (1..is_named.len()).filter(|&id| !is_named[id]);
        labels.extend(missing.map(|id| match is_two_sided {
            true => format!("{side}:{id}"),
            false => id.to_string(),
        }));
    }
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
fn change(row: &Row) -> Result<(f64, i8)> {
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
    Ok((time, change as i8))
}

fn pair(edge: &Edge, is_ordered: bool) -> (u32, u32) {
    match is_ordered {
        true => (edge.from, edge.to),
        false => edge.pair(),
    }
}

/// The edges that no later row removes. Rows need not be in the order of their times.
fn remaining(edges: &[Edge], changes: &[(f64, i8)], is_ordered: bool) -> Vec<Edge> {
    let mut order: Vec<_> = (0..edges.len()).collect();
    order.sort_by(|&a, &b| changes[a].0.total_cmp(&changes[b].0));
    let mut present: HashMap<_, u64> = HashMap::default();
    for row in order {
        let copies = present.entry(pair(&edges[row], is_ordered)).or_default();
        *copies = copies.saturating_add_signed(changes[row].1.into());
    }
    let remains = |edge: &Edge| present.remove(&pair(edge, is_ordered)) > Some(0);
    edges.iter().copied().filter(remains).collect()
}

/// Each pair once, with the sum of its weights.
fn added_up(edges: &[Edge], is_ordered: bool) -> Vec<Edge> {
    let mut sums: HashMap<_, f64> = HashMap::default();
    for edge in edges {
        *sums.entry(pair(edge, is_ordered)).or_default() += edge.weight;
    }
    let summed = |edge: &Edge| {
        let weight = sums.remove(&pair(edge, is_ordered))?.min(f64::MAX);
        Some(Edge { weight, ..*edge })
    };
    edges.iter().filter_map(summed).collect()
}
