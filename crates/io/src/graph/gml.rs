//! The Graph Modelling Language: nested lists of keys and values.

use std::borrow::Cow;

use super::Relations;
use super::attributes::Attributes;
use super::builder::Builder;
use super::declared_nodes::DeclaredNodes;
use crate::dictionary::without_numpy_type;
use crate::error::{Error, Result, quoted};
use crate::source::{Text, newlines};
use crate::{ReadOptions, limits};

/// Whether `sample` opens a graph, after at most a few such pairs as `Creator "…"`.
pub(super) fn is_evident(sample: &str) -> bool {
    let mut lexer = Lexer {
        rest: sample,
        line: 1,
    };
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
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let length = match self.rest.chars().next() {
                Some('#') => {
                    self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
                    continue;
                }
                Some('[' | ']') => 1,
                Some('"') => {
                    2 + self.rest[1..]
                        .find('"')
                        .ok_or_else(|| self.fault("a quote opens here and is not closed"))?
                }
                _ => self
                    .rest
                    .find(|next: char| next.is_whitespace() || "[]\"".contains(next))
                    .unwrap_or(self.rest.len()),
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
        Error::at(self.line, cause).remedy("correct the file, or save it again")
    }

    fn cut_short(&self) -> Error {
        self.fault("the file is cut short: a list is still open")
    }
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    graph: Builder,
    attributes: Attributes<'a>,
    /// Every declared node has a name here, if only an empty one.
    nodes: DeclaredNodes,
    /// The line on which each node is first named.
    mentions: Vec<u64>,
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let (line, rest) = text.rest()?;
    let mut reader = Reader {
        lexer: Lexer { rest, line },
        graph: Builder::default(),
        attributes: Attributes::new(options),
        nodes: DeclaredNodes::default(),
        mentions: Vec::new(),
    };
    let mut graphs = 0;
    loop {
        match reader.lexer.entry()? {
            Entry::List(key) if key.eq_ignore_ascii_case("graph") => {
                graphs += 1;
                if graphs > 1 {
                    return Err(Error::at(reader.lexer.line, "a second graph starts here")
                        .remedy("save each to a file of its own"));
                }
                reader.read_graph()?;
            }
            Entry::List(_) => reader.lexer.values(|_, _, _| {})?,
            Entry::Value(..) => {}
            Entry::Close => return Err(reader.lexer.fault("this bracket closes no list")),
            Entry::End => break,
        }
    }
    let Reader {
        mut graph,
        attributes,
        nodes,
        mentions,
        ..
    } = reader;
    if let Some((id, node)) = graph
        .labels()
        .iter()
        .zip(0..)
        .find(|(_, node)| !nodes.names.contains_key(node))
    {
        let cause = format!(
            "the edge names the node {}, which is not declared",
            quoted(id)
        );
        return Err(
            Error::at(mentions[node as usize], cause).remedy("add the node, or remove the edge")
        );
    }
    nodes.apply(&mut graph, options.sides)?;
    attributes.apply(&mut graph)?;
    graph.finish("GML", text.notes())
}

impl Reader<'_> {
    fn read_graph(&mut self) -> Result<()> {
        let mut entries = 0;
        loop {
            entries += 1;
            crate::stop::check_at(entries)?;
            let entry = self.lexer.entry()?;
            let line = self.lexer.line;
            match entry {
                Entry::List(key) if key.eq_ignore_ascii_case("node") => self.read_node(line)?,
                Entry::List(key) if key.eq_ignore_ascii_case("edge") => self.read_edge(line)?,
                Entry::List(_) => self.lexer.values(|_, _, _| {})?,
                Entry::Value("directed", value) => self.graph.directed = value == "1",
                Entry::Value(..) => {}
                Entry::Close => return Ok(()),
                Entry::End => return Err(self.lexer.cut_short()),
            }
            self.mentions.resize(self.graph.labels().len(), line);
        }
    }

    fn read_node(&mut self, line: u64) -> Result<()> {
        let (mut id, mut label, mut name, mut side) = (None, None, None, "");
        let mut is_group = false;
        self.lexer.values(|key, value, _| match key {
            "id" => id = Some(value),
            "label" => label = Some(value),
            "name" => name = Some(value),
            "bipartite" => side = value,
            "isGroup" => is_group = value == "1",
            _ => {}
        })?;
        // A node that no edge names needs no id.
        let id = id
            .or(label)
            .ok_or_else(|| Error::at(line, "the node has no id").remedy("give it one"))?;
        let label = unescape(without_numpy_type(label.or(name).unwrap_or("")));
        let node = self.graph.node(id)?;
        self.nodes.set_side(node, side);
        self.nodes.groups.extend(is_group.then_some(node));
        match self.nodes.names.insert(node, label.into()) {
            None => Ok(()),
            Some(_) => Err(
                Error::at(line, format!("two nodes have the id {}", quoted(id)))
                    .remedy("change one"),
            ),
        }
    }

    fn read_edge(&mut self, line: u64) -> Result<()> {
        let (mut source, mut target) = (None, None);
        let edge = Some(self.graph.edges.len());
        self.lexer.values(|key, value, line| match key {
            "source" => source = Some(value),
            "target" => target = Some(value),
            _ => self.attributes.record(edge, key, value, line),
        })?;
        match source.zip(target) {
            Some((source, target)) => self.graph.edge(source, target, 1.0),
            None => Err(Error::at(line, "the edge lacks a source or a target")
                .remedy("complete or remove it")),
        }
    }
}

/// Resolves entities such as `&#252;` and `&uuml;`. Many files leave a plain `&` as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}
