//! A graph in Matrix Market.

use super::builder::Builder;
use super::nodes::Nodes;
use super::weight::{WeightReader, is_written_zero, warn_of_stored_zeros};
use super::{Edge, Entries, Relations, array, sides};
use crate::error::{Error, Result};
use crate::matrix_market::Header;
use crate::source::Text;
use crate::table::number::Numbers;
use crate::{ReadOptions, Sides, limits, settings};

pub(super) fn read(mut text: Text, entries: Entries, options: &ReadOptions) -> Result<Relations> {
    let header = Header::read(&mut text)?;
    if header.says("complex") && !options.ignore_weights {
        return Err(Error::at(1, "complex numbers cannot be weights")
            .advise("pass {}", &[settings::IGNORE_WEIGHTS]));
    }
    let (rows, columns, sides) = (header.rows, header.columns, options.sides);
    if rows != columns && (sides == Sides::One || (sides != Sides::Two && header.is_array)) {
        let cause = format!("the matrix is {rows} × {columns}, and must be square");
        return Err(Error::at(header.line, cause).advise(
            "pass {} if its rows and columns are different kinds of item",
            &[settings::BIPARTITE],
        ));
    }
    match header.is_array {
        true => read_dense(text, &header, entries, options),
        false => read_sparse(text, &header, entries, options),
    }
}

fn read_sparse(
    mut text: Text,
    header: &Header,
    entries: Entries,
    options: &ReadOptions,
) -> Result<Relations> {
    let (rows, columns) = (header.rows, header.columns);
    let is_two_sided = rows != columns || options.sides == Sides::Two;
    let first_column = if is_two_sided { rows } else { 0 };
    let nodes = first_column.saturating_add(columns);
    limits::check_declared_nodes(nodes, header.entries, header.line)?;

    let mut graph = Builder::default();
    let mut weights = WeightReader::new(Numbers::with_point());
    let (is_pattern, is_complex) = (header.says("pattern"), header.says("complex"));
    let mut weighted = None;
    header.read_entries(&mut text, |entry| {
        let weighted = *weighted.get_or_insert_with(|| {
            !options.ignore_weights
                && !is_pattern
                && (header.has_values() || !entry.value.is_empty())
        });
        // Sparse matrices keep the zeros that arithmetic leaves in them.
        let (weight, is_zero) = if weighted {
            let weight = parse(&mut weights, entry.value, entry.line)?;
            (weight, weight == 0.0)
        } else {
            let is_real = !is_complex || is_written_zero(entry.imaginary);
            (1.0, is_real && is_written_zero(entry.value))
        };
        if !is_zero || is_pattern || entries == Entries::Distances {
            let (from, to) = (entry.row as u32, (first_column + entry.column) as u32);
            graph.edges.push(Edge { from, to, weight });
        }
        Ok(())
    })?;
    graph.weighted = weighted == Some(true);
    weights.finish_edges(&graph.edges, &mut graph.notes)?;
    let zeros = header.entries - graph.edges.len() as u64;
    warn_of_stored_zeros(zeros, &mut graph.notes);

    let numbers = (1..=first_column).chain(1..=columns);
    let mut labels: Vec<_> = numbers.map(|node| node.to_string()).collect();
    if is_two_sided {
        let side = |node| usize::from(node as u64 >= rows);
        graph.notes.add(sides::mark(&mut labels, side));
    }
    if is_two_sided && rows == columns && header.is_symmetric() {
        let mirror = |edge: &Edge| Edge {
            from: edge.to - rows as u32,
            to: edge.from + rows as u32,
            ..*edge
        };
        let mirrors = graph.edges.iter().filter(|&edge| mirror(edge) != *edge);
        graph.edges.extend(mirrors.map(mirror).collect::<Vec<_>>());
    }
    graph.nodes = Nodes::from_labels(labels);
    graph.directed = !is_two_sided && !header.is_symmetric();
    let mut relations = graph.finish("Matrix Market", text.notes())?;
    relations.is_matrix = true;
    Ok(relations)
}

fn read_dense(
    mut text: Text,
    header: &Header,
    entries: Entries,
    options: &ReadOptions,
) -> Result<Relations> {
    let mut weights = WeightReader::new(Numbers::with_point());
    let mut listed = Vec::new();
    header.read_entries(&mut text, |entry| {
        // A sign does not matter to whether there is an edge.
        let mut size = |cell: &str| {
            let unsigned = cell.strip_prefix('-').filter(|_| options.ignore_weights);
            parse(&mut weights, unsigned.unwrap_or(cell), entry.line)
        };
        listed.push(match entry.imaginary {
            "" => size(entry.value)?,
            imaginary => size(entry.value)?.max(size(imaginary)?),
        });
        Ok(())
    })?;
    let mut notes = text.notes();
    weights.finish(listed.iter().copied(), &mut notes)?;
    if listed.is_empty() {
        return Err(Error::new("the graph is empty"));
    }
    let (rows, columns) = (header.rows as usize, header.columns as usize);
    let (mut values, is_symmetric) = (vec![0.0; rows * columns], header.is_symmetric());
    for ((row, column), value) in header.places().zip(listed) {
        let (row, column) = (row as usize, column as usize);
        values[row * columns + column] = value;
        if is_symmetric {
            values[column * columns + row] = value;
        }
    }
    notes.add("Matrix Market");
    let labels = [rows, columns].map(|size| array::numbered(1, size));
    array::relations(labels, &values, entries, options, notes)
}

/// Fortran writes the exponent of a double as `1.5D+00`.
#[inline]
fn parse(weights: &mut WeightReader, cell: &str, line: u64) -> Result<f64> {
    let as_fortran =
        |weights: &mut WeightReader| weights.parse(&cell.replace(['D', 'd'], "e"), line);
    (weights.parse(cell, line)).or_else(|error| as_fortran(weights).map_err(|_| error))
}
