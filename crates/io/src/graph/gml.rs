//! The Graph Modelling Language: nested lists of keys and values.

use super::Relations;
use super::declared::{self, Attributed, unescape};
use crate::dictionary::without_numpy_type;
use crate::error::{Error, Result, quoted};
use crate::source::{Text, newlines};
use crate::{ReadOptions, limits};

/// Whether the text opens a graph, after at most a few such pairs as `Creator "…"`.
pub(super) fn is_evident(rest: &str) -> bool {
    let mut lexer = Lexer { rest, line: 1 };
    for _ in 0..8 {
        match lexer.entry() {
            Ok(Entry::List(key)) => return key.eq_ignore_ascii_case("graph"),
            Ok(Entry::Value(..)) => {}
            _ => break,
        }
    }
    false
}

enum Entry<'a> {
    Value(&'a str, &'a str),
    /// A key and its opening bracket.
    List(&'a str),
    Close,
    End,
}

struct Lexer<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += newlines(taken);
        taken
    }

    /// A bracket, a string with its quotes, or a bare word; empty at the end.
    fn token(&mut self) -> Result<&'a str> {
        let ends_word = |next: char| next.is_whitespace() || "[]\"".contains(next);
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let length = match self.rest.chars().next() {
                Some('#') => {
                    self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
                    continue;
                }
                Some('[' | ']') => 1,
                Some('"') => match self.rest[1..].find('"') {
                    Some(inside) => inside + 2,
                    None => return Err(self.fault("a quote opens here and is not closed")),
                },
                _ => self.rest.find(ends_word).unwrap_or(self.rest.len()),
            };
            return Ok(self.take(length));
        }
    }

    fn entry(&mut self) -> Result<Entry<'a>> {
        let key = match self.token()? {
            "" | "\u{1A}" => return Ok(Entry::End),
            "]" => return Ok(Entry::Close),
            key if key.starts_with(|first: char| first.is_alphabetic() || first == '_') => key,
            other => {
                return Err(self.fault(&format!("{} stands where a key should", quoted(other))));
            }
        };
        match self.token()? {
            "[" => Ok(Entry::List(key)),
            "" | "]" => Err(self.fault(&format!("{} has no value", quoted(key)))),
            value => Ok(Entry::Value(key, value.trim_matches('"'))),
        }
    }

    /// Calls `visit` on each key and value of the open list, passing over the lists inside it.
    fn values(&mut self, mut visit: impl FnMut(&'a str, &'a str, u64)) -> Result<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.entry()? {
                Entry::Value(key, value) if depth == 1 => visit(key, value, self.line),
                Entry::Value(..) => {}
                Entry::List(_) if depth == limits::NESTING => {
                    return Err(limits::too_deep().on_line(self.line));
                }
                Entry::List(_) => depth += 1,
                Entry::Close => depth -= 1,
                Entry::End => return Err(self.cut_short()),
            }
        }
        Ok(())
    }

    fn fault(&self, cause: &str) -> Error {
        Error::at(self.line, cause).remedy(declared::CORRECT)
    }

    fn cut_short(&self) -> Error {
        self.fault("the file is cut short: a list is still open")
    }
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let (line, rest) = text.rest()?;
    let mut lexer = Lexer { rest, line };
    let mut content = Attributed::new(options);
    let mut first_lines = None;
    loop {
        match lexer.entry()? {
            Entry::List(key) if key.eq_ignore_ascii_case("graph") => {
                if first_lines.is_some() {
                    return Err(declared::second("graph").on_line(lexer.line));
                }
                first_lines = Some(read_graph(&mut lexer, &mut content)?);
            }
            Entry::List(_) => lexer.values(|_, _, _| {})?,
            Entry::Value(..) => {}
            Entry::Close => return Err(lexer.fault("this bracket closes no list")),
            Entry::End => break,
        }
    }
    for (node, line) in (0..).zip(first_lines.unwrap_or_default()) {
        // Every declared node has a name, if only an empty one.
        if !content.nodes.names.contains_key(&node) {
            let id = quoted(&content.graph.labels()[node as usize]);
            let cause = format!("the edge names the node {id}, which is not declared");
            return Err(Error::at(line, cause).remedy("add the node, or remove the edge"));
        }
    }
    content.finish("GML", options.sides, text.notes())
}

/// Returns the line on which each node is first named.
fn read_graph(lexer: &mut Lexer, content: &mut Attributed) -> Result<Vec<u64>> {
    let mut first_lines = Vec::new();
    for entries in 1.. {
        crate::stop::check_at(entries)?;
        let (entry, line) = (lexer.entry()?, lexer.line);
        match entry {
            Entry::List(key) if key.eq_ignore_ascii_case("node") => read_node(lexer, content)?,
            Entry::List(key) if key.eq_ignore_ascii_case("edge") => read_edge(lexer, content)?,
            Entry::List(_) => lexer.values(|_, _, _| {})?,
            Entry::Value("directed", value) => content.graph.directed = value == "1",
            Entry::Value(..) => {}
            Entry::Close => break,
            Entry::End => return Err(lexer.cut_short()),
        }
        first_lines.resize(content.graph.labels().len(), line);
    }
    Ok(first_lines)
}

fn read_node(lexer: &mut Lexer, Attributed { graph, nodes, .. }: &mut Attributed) -> Result<()> {
    let (mut id, mut label, mut name, mut side) = (None, None, None, "");
    let (line, mut is_group) = (lexer.line, false);
    lexer.values(|key, value, _| match key {
        "id" => id = Some(value),
        "label" => label = Some(value),
        "name" => name = Some(value),
        "bipartite" => side = value,
        "isGroup" => is_group = value == "1",
        _ => {}
    })?;
    // A node that no edge names needs no id.
    let Some(id) = id.or(label) else {
        return Err(Error::at(line, "the node has no id").remedy("give it one"));
    };
    let label = unescape(without_numpy_type(label.or(name).unwrap_or("")));
    let node = graph.node(id)?;
    nodes.set_side(node, side);
    nodes.groups.extend(is_group.then_some(node));
    if nodes.names.insert(node, label).is_some() {
        let cause = format!("two nodes have the id {}", quoted(id));
        return Err(Error::at(line, cause).remedy("change one"));
    }
    Ok(())
}

fn read_edge(lexer: &mut Lexer, content: &mut Attributed) -> Result<()> {
    let (mut source, mut target) = (None, None);
    let (line, edge) = (lexer.line, Some(content.graph.edges.len()));
    lexer.values(|key, value, line| match key {
        "source" => source = Some(value),
        "target" => target = Some(value),
        _ => content.attributes.record(edge, key, value, line),
    })?;
    let Some((source, target)) = source.zip(target) else {
        let cause = "the edge lacks a source or a target";
        return Err(Error::at(line, cause).remedy("complete or remove it"));
    };
    content.graph.edge(source, target, 1.0)
}
