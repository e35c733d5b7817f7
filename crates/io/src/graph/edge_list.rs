//! An edge a row: SNAP and networkx lists, CSV and TSV.

use std::collections::HashSet;

use super::attributes::Attributes;
use super::builder::Builder;
use super::konect::Konect;
use super::sides::share_a_node;
use super::weight::WeightReader;
use super::weight_column::{self, Weights};
use super::{Edge, Relations, float_ids, kinds, named_ends, other_ends};
use crate::dictionary;
use crate::error::{Error, Result, quoted};
use crate::table::number::{is_integer, is_number};
use crate::table::{Row, Table, names};
use crate::{Format, ReadOptions, Remedy, Sides, settings};

pub(super) fn read(mut table: Table, options: &ReadOptions) -> Result<Relations> {
    if let Some(konect) = Konect::of(&table) {
        return konect.read(table, options);
    }
    table.settle_header(options, |table| {
        table.first_row_names_pairs() || first_row_names_kinds(table)
    })?;
    let ends = table.ends(options)?;
    let ends = named_ends::correct(&table, ends, options)?;
    table.refuse_lists([ends.0, ends.1])?;
    if options.source.is_none() && ends.0 == 0 && may_start_with_row_numbers(&table) {
        return Err(Error::at(
            table.sample[0].line,
            "the first column may hold nodes, or number the rows",
        )
        .advise(
            "pass {} if it holds nodes, or else {} {}",
            &[
                settings::column(settings::SOURCE, 0),
                settings::column(settings::SOURCE, 1),
                settings::column(settings::TARGET, 2),
            ],
        ));
    }
    if ends == (0, 1) {
        other_ends::check(&table, options)?;
    }
    let weights = weight_column::find(&table, ends, options)?;

    let mut graph = Builder::default();
    graph.notes.add(table.describe_ends(ends));
    graph.directed = is_directed(&table);
    let mut reader = WeightReader::default();
    if let Weights::Column(column) = weights {
        reader.numbers = table.numbers(&[column], options)?;
        graph.weighted = true;
        graph.weight_name = table.header.is_some().then(|| table.name(column).into());
        let name = table.column_name(column);
        graph.notes.add(format!("weights from {name}"));
    }
    weight_column::note_unused(&table, ends, weights, options, &mut graph.notes);
    let first_line = table.sample[0].line;
    let has_dictionary = matches!(weights, Weights::Dictionaries);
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
            Weights::Column(column) => reader.parse(row.cell(column), row.line)?,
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
        graph.edge(from, to, weight)?;
    }
    reader.finish_edges(&graph.edges, &mut graph.notes)?;
    let sides = options.sides;
    let names = [table.name(ends.0), table.name(ends.1)];
    let has_two_kinds = match sides {
        Sides::Guess => kinds::are_two(names),
        chosen => chosen == Sides::Two,
    };
    if !has_two_kinds && let Some(end) = float_ids::merge(&mut graph) {
        let column = table.column_name([ends.0, ends.1][end]);
        let text = format!("ids such as 2.0 in {column} were taken as whole numbers");
        graph.notes.warn(text);
    }
    if has_dictionary {
        attributes.apply(&mut graph)?;
    }
    let is_guessed =
        table.header.is_none() && options.header.is_none() && options.skip_rows.is_none();
    if is_guessed && starts_with_counts(&graph) {
        let cause = "this row may be an edge, or the numbers of nodes and edges";
        return Err(Error::at(first_line, cause).advise(
            "pass {} if it holds those numbers, or {} if it is an edge",
            &[settings::header(true), settings::header(false)],
        ));
    }
    let shares_ids = || share_a_node(&graph.edges, graph.labels().len());
    let is_two_sided = has_two_kinds && (sides == Sides::Two || shares_ids());
    if sides == Sides::Guess && !is_two_sided && may_be_two_kinds(names) && shares_ids() {
        let text = "an id that is in both columns was taken as one item";
        let remedy = "if they are two kinds of item, pass {}";
        (graph.notes).advise(text, Remedy::new(remedy, [settings::BIPARTITE]));
    }
    graph.directed |= sides == Sides::Roles;
    let relations = graph.finish("edge list", table.notes(reader.numbers))?;
    Ok(match is_two_sided {
        true => relations.keep_sides_apart(names),
        false => relations,
    })
}

/// Whether two columns of ids have names that speak of neither two kinds nor two roles.
fn may_be_two_kinds(names: [&str; 2]) -> bool {
    let [left, right] = names.map(kinds::kind);
    names.iter().all(|name| names::is_identifier(name))
        && (left.is_none() || left != right)
        && names::usual_ends(names.into_iter()).is_none()
        && names::numbered_ends(names.into_iter()).is_none()
}

/// Whether the first row is such a header as `user_id,wine_id` or `customer,product`, and the rows
/// below are not like it.
fn first_row_names_kinds(table: &Table) -> bool {
    let first = &table.sample[0];
    let mut ids = (0..first.len()).filter(|&column| kinds::is_id(first.cell(column)));
    let columns = ids.next().zip(ids.next()).map_or([0, 1], <[_; 2]>::from);
    let names = columns.map(|column| first.cell(column));
    let is_name = |name: &&str| kinds::is_id(name) || kinds::is_plain(name);
    if !names.iter().all(is_name) || table.sample.len() < 2 || first.filled().any(is_number) {
        return false;
    }
    let others = || table.sample.iter().filter(|row| !row.same_cells(first));
    let [left, right] =
        columns.map(|column| HashSet::<_>::from_iter(others().map(|row| row.cell(column))));
    if (left.union(&right)).any(|cell| names.contains(cell) || kinds::is_id(cell)) {
        return false;
    }
    // Two bare nouns may start a graph of words, whose columns then have words in common.
    let are_apart = left.intersection(&right).count() * 4 <= left.len().min(right.len());
    names.into_iter().any(kinds::is_id) || (kinds::are_two(names) && are_apart)
}

/// Whether this may be pandas' index and two columns of numbered nodes, saved without a header.
fn may_start_with_row_numbers(table: &Table) -> bool {
    let rows = table.sample.len();
    let holds_nodes = |column| table.cells(column).all(is_integer);
    table.header.is_none()
        && !table.dialect.is_spaces()
        && rows > 3
        && table.sample[0].cell(0) == "0"
        && table.counts_rows(0)
        && holds_nodes(1)
        && holds_nodes(2)
        && table.cells(2).collect::<HashSet<_>>().len() > rows.isqrt()
}

/// Whether the first edge reads as the numbers of nodes and edges that follow it.
fn starts_with_counts(graph: &Builder) -> bool {
    let count = |node: u32| graph.labels()[node as usize].parse::<usize>().ok();
    let counts = |first: &Edge| count(first.from).zip(count(first.to));
    let Some((nodes, edges)) = graph.edges.first().and_then(counts) else {
        return false;
    };
    edges > 3
        && edges == graph.edges.len() - 1
        && (nodes..=nodes.saturating_add(2)).contains(&graph.labels().len())
}

/// Whether SNAP's comment, or Gephi's column `Type`, says that edges have a direction.
fn is_directed(table: &Table) -> bool {
    let types = (0..table.width).filter(|&column| table.name(column).eq_ignore_ascii_case("type"));
    (table.preamble.iter()).any(|comment| comment.starts_with("Directed graph"))
        || (types.flat_map(|column| table.cells(column)))
            .any(|cell| cell.eq_ignore_ascii_case("directed"))
}
