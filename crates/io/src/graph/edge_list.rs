//! An edge a row: SNAP and networkx lists, CSV and TSV.

use super::attributes::Attributes;
use super::builder::Builder;
use super::konect::Konect;
use super::weight::WeightReader;
use super::{Relations, float_ids, sides};
use crate::error::{Error, Result, quoted};
use crate::roles::pairs::{Weights, kinds};
use crate::table::{Row, Table};
use crate::{Format, ReadOptions, Remedy, Sides, dictionary, settings};

pub(super) fn read(mut table: Table, options: &ReadOptions) -> Result<Relations> {
    if let Some(konect) = Konect::of(&table) {
        return konect.read(table, options);
    }
    table.settle_header(options, Table::first_row_names_pairs)?;
    let ends = table.edge_ends(options)?;
    table.refuse_lists([ends.0, ends.1])?;
    let mut graph = Builder::default();
    graph.notes.add(table.describe_ends(ends));
    let weights = table.weights(ends, options, &mut graph.notes)?;
    let (doubt, directions) = (table.doubt_first_row(options), table.direction_column());
    graph.directed = (table.preamble.iter()).any(|comment| comment.starts_with("Directed graph"));
    let mut reader = WeightReader::default();
    let texts = Vec::from_iter([ends.0, ends.1].into_iter().chain(directions));
    table.select(&texts, &[]);
    if let Weights::Column(column) = weights {
        table.select(&texts, &[column]);
        reader.numbers = table.numbers(&[column], options)?;
        graph.weighted = true;
        graph.weight_name = table.header.is_some().then(|| table.name(column).into());
    }

    let has_dictionary = weights == Weights::Dictionaries;
    let mut attributes = Attributes::new(options);
    let remedy = "for a node and its neighbours on each line, pass {}";
    let or_adjacency = Remedy::new(remedy, [settings::format(Format::AdjacencyList)]);
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        if !(has_dictionary && row.len() <= 3) {
            (table.check_width(&row)).map_err(|error| error.also(or_adjacency.clone()))?;
        }
        let (from, to) = (table.label(&row, ends.0)?, table.label(&row, ends.1)?);
        let weight = match weights {
            Weights::Column(column) => reader.read(&row, column)?,
            _ => 1.0,
        };
        if has_dictionary && !row.cell(2).is_empty() {
            let entries = dictionary::entries(row.cell(2)).ok_or_else(|| {
                let cell = quoted(row.cell(2));
                let cause = format!("{cell} is not a dictionary like those of other rows");
                Error::at(row.line, cause).remedy("correct or remove the row")
            })?;
            for (name, value) in entries {
                attributes.record(Some(graph.edges.len()), name, value, row.line);
            }
        }
        graph.row(from, to, weight, row.line)?;
        if let Some(kind) = directions
            .map(|at| row.cell(at))
            .filter(|it| !it.is_empty())
        {
            graph.direct_last(kind.eq_ignore_ascii_case("directed"));
        }
    }
    reader.finish_edges(&graph.edges, &mut graph.notes)?;
    if has_dictionary {
        attributes.apply(&mut graph)?;
    }
    if let Some(doubt) = doubt {
        doubt.check(
            graph.labels(),
            graph.edges.iter().map(|it| [it.from, it.to]),
        )?;
    }

    let names = [table.name(ends.0), table.name(ends.1)];
    let is_guessed = options.sides == Sides::Guess;
    let has_two_kinds = options.sides == Sides::Two || (is_guessed && kinds::are_two(names));
    if !has_two_kinds && let Some(end) = float_ids::merge(&mut graph) {
        let column = table.column_name([ends.0, ends.1][end]);
        let text = format!("ids such as 2.0 in {column} were taken as whole numbers");
        graph.notes.warn(text);
    }
    let shared = || sides::shared(graph.labels(), &graph.edges);
    let is_two_sided =
        options.sides == Sides::Two || (is_guessed && table.has_colliding_kinds(ends, shared)?);
    // Rows lead away from their first column, unless they say otherwise.
    graph.directed |= options.sides == Sides::Roles;
    graph.list_both_ways(options.sides);
    let relations = graph.finish("edge list", table.notes(reader.numbers))?;
    Ok(match is_two_sided {
        true => relations.keep_sides_apart(names),
        false => relations,
    })
}
