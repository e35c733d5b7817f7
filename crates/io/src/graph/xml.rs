//! The walk through an XML file that GraphML and GEXF share.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};

use super::declared::{self, Declared};
use crate::error::{Error, Result, detail, quoted};
use crate::source::{Text, newlines};
use crate::{ReadOptions, limits};

/// What is remembered of an open element.
pub(super) enum Element {
    Node(u32),
    Edge(usize),
    /// A graph or a port, whose attributes are not those of the node round it, with whether its
    /// edges are directed by default.
    Part(bool),
    /// The declaration of an attribute of edges, by its name.
    EdgeKey(String),
    /// An element whose text is an attribute's value or default, by the attribute's name.
    Value(String),
    Other,
}

pub(super) struct Document {
    pub content: Declared,
    /// The open elements, the innermost last.
    pub open: Vec<Element>,
    pub line: u64,
}

/// Reads a file whose outermost element is called `format`. `start` says what each element is.
pub(super) fn read(
    text: &mut Text,
    format: &str,
    options: &ReadOptions,
    mut start: impl FnMut(&mut Document, &BytesStart) -> Result<Element>,
) -> Result<Declared> {
    let (line, xml) = text.rest()?;
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut document = Document {
        content: Declared::new(options),
        open: Vec::new(),
        line,
    };
    let (mut value, mut graphs, mut counted) = (String::new(), 0, 0);
    // Returns false at the end of the file.
    let mut step = |document: &mut Document| {
        let position = (reader.buffer_position() as usize).clamp(counted, xml.len());
        document.line += newlines(&xml.as_bytes()[counted..position]);
        counted = position;
        let depth = document.open.len();
        match reader.read_event().map_err(malformed)? {
            Event::Start(_) if depth == limits::NESTING => return Err(limits::too_deep()),
            Event::Start(tag) if depth == 0 && !is_named(&tag, format) => {
                let cause = format!("it is a {} document, not {format}", quoted(&name(&tag)));
                let remedy = "save the graph as GraphML, GEXF or an edge list";
                return Err(Error::new(cause).remedy(remedy));
            }
            Event::Start(tag) => {
                graphs += usize::from(depth == 1 && is_named(&tag, "graph"));
                let element = match document.open.last() {
                    _ if graphs > 1 => return Err(declared::second("graph")),
                    Some(Element::EdgeKey(name)) if is_named(&tag, "default") => {
                        Element::Value(name.clone())
                    }
                    _ => start(document, &tag)?,
                };
                if let Element::Value(_) = element {
                    value.clear();
                }
                document.open.push(element);
            }
            Event::End(_) => {
                if let Some(Element::Value(name)) = document.open.pop() {
                    if !value.trim().is_empty() {
                        document.set(&name, value.trim());
                    }
                    value.clear();
                }
            }
            Event::Text(text) => value += &text.decode().map_err(malformed)?,
            Event::CData(text) => value += &text.decode().map_err(malformed)?,
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.decode().map_err(malformed)?);
                value += &quick_xml::escape::unescape(&entity).map_err(malformed)?;
            }
            Event::Eof if depth == 0 => return Ok(false),
            Event::Eof => {
                let cause = "the file is cut short: an element is still open";
                return Err(Error::new(cause));
            }
            _ => {}
        }
        Ok(true)
    };
    let mut events = 0;
    while step(&mut document).map_err(|error| error.or_at(document.line, declared::CORRECT))? {
        events += 1;
        crate::stop::check_at(events)?;
    }
    Ok(document.content)
}

impl Document {
    /// Adds the edge that `tag` starts. Without a direction of its own, it has its graph's.
    pub fn edge(&mut self, tag: &BytesStart, is_directed: Option<bool>) -> Result<usize> {
        let part = self.open.iter().rfind(|it| matches!(it, Element::Part(_)));
        let graph = &mut self.content.graph;
        graph.edge(&required(tag, "source")?, &required(tag, "target")?, 1.0)?;
        graph.direct_last(is_directed.unwrap_or(matches!(part, Some(Element::Part(true)))));
        Ok(graph.edges.len() - 1)
    }

    /// Gives the attribute `name` to the innermost node, edge or declaration that is open.
    pub fn set(&mut self, name: &str, value: &str) {
        let (content, line) = (&mut self.content, self.line);
        let is_owner = |element: &&Element| !matches!(element, Element::Value(_) | Element::Other);
        match (self.open.iter().rfind(is_owner), name) {
            // Cytoscape's own number for each node and edge.
            (_, "SUID") => {}
            (Some(&Element::Edge(at)), _) => content.attributes.record(Some(at), name, value, line),
            (Some(Element::EdgeKey(_)), _) => content.attributes.record(None, name, value, line),
            (Some(&Element::Node(node)), "name") => _ = content.names.insert(node, value.into()),
            (Some(&Element::Node(node)), "label" | "shared name") => {
                content.names.entry(node).or_insert_with(|| value.into());
            }
            (Some(&Element::Node(node)), "bipartite") => content.set_side(node, value),
            _ => {}
        }
    }
}

fn name(tag: &BytesStart) -> String {
    String::from_utf8_lossy(tag.local_name().as_ref()).into()
}

fn is_named(tag: &BytesStart, name: &str) -> bool {
    (tag.local_name().as_ref()).eq_ignore_ascii_case(name.as_bytes())
}

/// Whether the outermost element of the file that starts with `sample` is called `name`.
pub(super) fn has_root(sample: &str, name: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(sample);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return is_named(&tag, name),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

fn malformed(error: impl std::fmt::Display) -> Error {
    let detail = detail(error);
    Error::new(format!("the XML is cut short or damaged ({detail})"))
}

/// The value of the attribute `key`. Entities that the file defines are never expanded.
pub(super) fn attribute<'a>(tag: &'a BytesStart, key: &str) -> Result<Option<Cow<'a, str>>> {
    let found = tag.try_get_attribute(key).map_err(malformed)?;
    let value = found.map(|attribute| attribute.unescape_value());
    value.transpose().map_err(malformed)
}

/// Whether the attribute `key` has `value`.
pub(super) fn says(tag: &BytesStart, key: &str, value: &str) -> Result<bool> {
    Ok(attribute(tag, key)?.as_deref() == Some(value))
}

pub(super) fn required<'a>(tag: &'a BytesStart, key: &str) -> Result<Cow<'a, str>> {
    let value = attribute(tag, key)?.filter(|value| !value.is_empty());
    value.ok_or_else(|| Error::new(format!("this {} has no {key}", name(tag))))
}
