//! The Graph Modelling Language: nested lists of keys and values.

use super::Relations;
use super::declared::{self, Declared, unescape};
use crate::dictionary::without_numpy_type;
use crate::error::{Error, Result, quoted};
use crate::source::{Text, newlines};
use crate::{ReadOptions, limits};

/// Whether the text opens a graph, after at most a few such pairs as `Creator "…"`.
pub(super) fn is_evident(sample: &str) -> bool {
    let mut lexer = Lexer::new((1, sample));
    let mut entries = (0..8).map_while(|_| lexer.entry().ok()?);
    let list = entries.find(|(_, value)| value.is_none());
    list.is_some_and(|(key, _)| key.eq_ignore_ascii_case("graph"))
}

struct Lexer<'a> {
    rest: &'a str,
    line: u64,
    /// How many lists are open.
    depth: usize,
}

impl<'a> Lexer<'a> {
    fn new((line, rest): (u64, &'a str)) -> Self {
        let depth = 0;
        Self { rest, line, depth }
    }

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
                    None => return self.fault("a quote opens here and is not closed"),
                },
                _ => self.rest.find(ends_word).unwrap_or(self.rest.len()),
            };
            return Ok(self.take(length));
        }
    }

    /// The next key, with its value unless it opens a list; `None` where a list or the file ends.
    fn entry(&mut self) -> Result<Option<(&'a str, Option<&'a str>)>> {
        let key = match self.token()? {
            "" | "\u{1A}" if self.depth == 0 => return Ok(None),
            "" | "\u{1A}" => return self.fault("the file is cut short: a list is still open"),
            "]" if self.depth == 0 => return self.fault("this bracket closes no list"),
            "]" => {
                self.depth -= 1;
                return Ok(None);
            }
            key if key.starts_with(|first: char| first.is_alphabetic() || first == '_') => key,
            other => return self.fault(&format!("{} stands where a key should", quoted(other))),
        };
        match self.token()? {
            "[" if self.depth == limits::NESTING => Err(limits::too_deep().on_line(self.line)),
            "[" => {
                self.depth += 1;
                Ok(Some((key, None)))
            }
            "" | "]" => self.fault(&format!("{} has no value", quoted(key))),
            value => Ok(Some((key, Some(value.trim_matches('"'))))),
        }
    }

    /// Calls `visit` on each key and value of the open list, passing over the lists inside it.
    fn values(&mut self, mut visit: impl FnMut(&'a str, &'a str, u64)) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth {
            match self.entry()? {
                Some((key, Some(value))) if self.depth == depth => visit(key, value, self.line),
                _ => {}
            }
        }
        Ok(())
    }

    fn fault<T>(&self, cause: &str) -> Result<T> {
        Err(Error::at(self.line, cause).remedy(declared::CORRECT))
    }
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let mut lexer = Lexer::new(text.rest()?);
    let mut content = Declared::new(options);
    let mut first_lines = None;
    while let Some(entry) = lexer.entry()? {
        match entry {
            (_, Some(_)) => {}
            (key, _) if !key.eq_ignore_ascii_case("graph") => lexer.values(|_, _, _| {})?,
            _ if first_lines.is_some() => return Err(declared::second("graph").on_line(lexer.line)),
            _ => first_lines = Some(read_graph(&mut lexer, &mut content)?),
        }
    }
    for (node, line) in (0..).zip(first_lines.unwrap_or_default()) {
        // Every declared node has a name, if only an empty one.
        if !content.names.contains_key(&node) {
            let id = quoted(&content.graph.labels()[node as usize]);
            let cause = format!("the edge names the node {id}, which is not declared");
            return Err(Error::at(line, cause).remedy("add the node, or remove the edge"));
        }
    }
    content.finish("GML", options.sides, text.notes())
}

/// Returns the line on which each node is first named.
fn read_graph(lexer: &mut Lexer, content: &mut Declared) -> Result<Vec<u64>> {
    let mut first_lines = Vec::new();
    for entries in 1.. {
        crate::stop::check_at(entries)?;
        let (entry, line) = (lexer.entry()?, lexer.line);
        match entry {
            Some((key, None)) if key.eq_ignore_ascii_case("node") => read_node(lexer, content)?,
            Some((key, None)) if key.eq_ignore_ascii_case("edge") => read_edge(lexer, content)?,
            Some((_, None)) => lexer.values(|_, _, _| {})?,
            Some(("directed", value)) => content.graph.directed = value == Some("1"),
            Some(_) => {}
            None => break,
        }
        first_lines.resize(content.graph.labels().len(), line);
    }
    Ok(first_lines)
}

fn read_node(lexer: &mut Lexer, content: &mut Declared) -> Result<()> {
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
    let node = content.graph.node(id)?;
    content.set_side(node, side);
    content.groups.extend(is_group.then_some(node));
    if content.names.insert(node, label).is_some() {
        let cause = format!("two nodes have the id {}", quoted(id));
        return Err(Error::at(line, cause).remedy("change one"));
    }
    Ok(())
}

fn read_edge(lexer: &mut Lexer, content: &mut Declared) -> Result<()> {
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
