//! A square matrix to edges, whether it came from a file or from memory.

use super::builder::Builder;
use super::weight::{self, ROUNDING};
use super::{Edge, Entries, Relations, rectangle};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::{ReadOptions, Sides};

impl Relations {
    /// The pairs of a matrix of shape `[labels.len(), labels.len()]`, given row by row.
    ///
    /// NaN is not given, nor among distances are infinity and a whole triangle of zeros. Otherwise
    /// this is [`Self::from_sparse`].
    pub fn from_dense(labels: Vec<String>, values: &[f64], entries: Entries) -> Result<Self> {
        let size = labels.len();
        if size.checked_mul(size) != Some(values.len()) {
            let cause = format!("{} numbers are no matrix of {size} items", values.len());
            return Err(Error::new(cause));
        }
        let [has_upper, has_lower] =
            triangles(values, size).map(|has| has || entries == Entries::Adjacency);
        let cell = |from: usize, to: usize| {
            let weight = values[from * size + to];
            let is_half_given = if from > to {
                has_lower
            } else {
                has_upper || !has_lower
            };
            rectangle::cell(from, to, weight, entries).filter(|_| is_half_given || from == to)
        };
        let pairs = (0..size).flat_map(|row| (row..size).map(move |column| (row, column)));
        let cells = pairs.flat_map(|(row, column)| {
            let mirror = cell(column, row).filter(|_| row != column);
            [cell(row, column), mirror]
        });
        Self::from_cells(labels, cells.flatten(), entries)
    }

    /// The pairs of a square matrix of which only `cells` are stored, each once and in any order.
    ///
    /// A cell that mirrors another is the same pair, not a second one. The diagonal of an adjacency
    /// matrix gives loops, and that of distances must be 0. A distance that is below 0 by rounding
    /// alone is 0, and other values are not checked.
    pub fn from_sparse(
        labels: Vec<String>,
        mut cells: Vec<Edge>,
        entries: Entries,
    ) -> Result<Self> {
        let size = labels.len();
        if cells.iter().any(|cell| cell.pair().1 as usize >= size) {
            let cause = format!("a cell is outside the matrix of {size} items");
            return Err(Error::new(cause));
        }
        cells.sort_unstable_by_key(|cell| (cell.pair(), cell.from));
        let mut notes = Notes::default();
        if entries == Entries::Adjacency {
            let zeros = cells.iter().filter(|cell| cell.weight == 0.0).count();
            weight::warn_of_stored_zeros(zeros as u64, &mut notes);
        }
        let mut relations = Self::from_cells(labels, cells.into_iter(), entries)?;
        relations.warnings.extend(notes.warnings);
        Ok(relations)
    }

    /// `cells` come pair by pair, the upper one first.
    fn from_cells(
        labels: Vec<String>,
        cells: impl Iterator<Item = Edge>,
        entries: Entries,
    ) -> Result<Self> {
        let (mut edges, mut diagonal) = (Vec::<Edge>::new(), Vec::new());
        let (mut upper, mut lower, mut mirrors) = (0_usize, 0_usize, 0);
        cells.for_each(|cell| match entries {
            Entries::Adjacency if cell.weight == 0.0 => {}
            Entries::Distances if cell.from == cell.to => diagonal.push(cell),
            _ => {
                upper += usize::from(cell.from < cell.to);
                lower += usize::from(cell.from > cell.to);
                match edges.last() {
                    Some(above) if is_mirror(above, &cell) => mirrors += 1,
                    _ => edges.push(cell),
                }
            }
        });
        let largest = (edges.iter().chain(&diagonal)).fold(0.0, |most, cell| cell.weight.max(most));
        let tolerance = weight::tolerance(largest);
        if let Some(cell) = diagonal.iter().find(|cell| cell.weight > tolerance) {
            let (label, weight) = (quoted(&labels[cell.from as usize]), cell.weight);
            let cause = format!("the distance from {label} to itself is {weight}, not 0");
            return Err(Error::new(cause)
                .remedy("if these are similarities, turn them into distances first"));
        }
        let relations = Self {
            weighted: entries == Entries::Distances || edges.iter().any(|edge| edge.weight != 1.0),
            weight_name: None,
            is_matrix: true,
            directed: upper > 0 && lower > 0 && upper + lower != 2 * mirrors,
            description: match entries {
                Entries::Adjacency => "an adjacency matrix".into(),
                Entries::Distances => "a distance matrix".into(),
            },
            labels,
            edges,
            warnings: Vec::new(),
        };
        Ok(match entries {
            Entries::Adjacency => relations,
            Entries::Distances => relations.without_rounding(),
        })
    }
}

fn is_mirror(above: &Edge, below: &Edge) -> bool {
    above.pair() == below.pair()
        && (above.weight - below.weight).abs() <= ROUNDING * above.weight.abs()
}

/// Whether the upper triangle, and the lower, holds anything but zeros and gaps.
fn triangles(values: &[f64], size: usize) -> [bool; 2] {
    let is_filled = |cells: &[f64]| {
        cells
            .iter()
            .any(|&cell| cell < f64::INFINITY && cell != 0.0)
    };
    let rows = || values.chunks(size.max(1)).enumerate();
    [
        rows().any(|(row, cells)| is_filled(&cells[row + 1..])),
        rows().any(|(row, cells)| is_filled(&cells[..row])),
    ]
}

/// The pairs of a matrix whose `values` have the shape `[n, n]`, and NaN for an empty cell.
pub(super) fn relations(
    labels: Vec<String>,
    values: &[f64],
    entries: Entries,
    options: &ReadOptions,
    mut notes: Notes,
) -> Result<Relations> {
    let (size, is_graph) = (labels.len(), entries == Entries::Adjacency);
    let mut graph = Builder::of_matrix(&labels, size)?;
    match triangles(values, size) {
        [true, false] => notes.add("upper triangle"),
        [false, true] => notes.add("lower triangle"),
        _ => {}
    }
    let found = Relations::from_dense(labels, values, entries)?;
    (graph.edges, graph.directed) = (found.edges, found.directed);
    notes.warnings.extend(found.warnings);
    let loops = graph.edges.extract_if(.., |edge| edge.from == edge.to);
    let fate = "dropped, since the diagonal is not read";
    notes.warn_of(loops.count() as u64, "self-loop", fate);
    // A triangle of distances holds both ways, but one of links is a graph without cycles.
    if options.sides == Sides::Roles && (graph.directed || is_graph) {
        let cells = rectangle::cells(values, size, entries);
        (graph.edges, graph.directed) = (cells.filter(|it| it.from != it.to).collect(), true);
    }
    graph.finish_matrix(entries, options, notes)
}
