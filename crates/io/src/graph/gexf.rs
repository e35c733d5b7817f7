//! GEXF 1.0 to 1.3, as Gephi and networkx write it.
//!
//! On quick-xml's events, because the gexf crate only writes, and serde would give a fault no line.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::Relations;
use super::attributes::Attributes;
use super::builder::Builder;
use super::declared_nodes::DeclaredNodes;
use super::xml::{self, attribute, required};
use crate::ReadOptions;
use crate::error::Result;
use crate::source::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Node,
    Edge,
}

/// An open element.
enum Element {
    /// The declarations of one class's attributes.
    Declarations(Class),
    /// The declaration of an attribute of edges, by its title.
    EdgeAttribute(String),
    /// Its default value.
    Default(String),
    Node(u32),
    Edge(usize),
    Other,
}

struct Gexf<'a> {
    graph: Builder,
    attributes: Attributes<'a>,
    /// For each [`Class`], the titles of its attributes by their ids.
    titles: [HashMap<String, String>; 2],
    nodes: DeclaredNodes,
    is_directed_by_default: bool,
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let mut document = Gexf {
        graph: Builder::default(),
        attributes: Attributes::new(options),
        titles: Default::default(),
        nodes: DeclaredNodes::default(),
        is_directed_by_default: false,
    };
    xml::walk(&mut text, &mut document)?;
    let mut graph = document.graph;
    document.nodes.apply(&mut graph, options.sides)?;
    document.attributes.apply(&mut graph)?;
    graph.finish("GEXF", text.notes())
}

impl Gexf<'_> {
    fn node(&mut self, tag: &BytesStart) -> Result<Element> {
        let node = self.graph.node(&required(tag, "id")?)?;
        if let Some(label) = attribute(tag, "label")? {
            self.nodes.names.insert(node, label.trim().into());
        }
        Ok(Element::Node(node))
    }

    fn edge(&mut self, tag: &BytesStart, line: u64) -> Result<Element> {
        let edge = self.graph.edges.len();
        self.graph
            .edge(&required(tag, "source")?, &required(tag, "target")?, 1.0)?;
        self.graph.directed |=
            attribute(tag, "type")?.map_or(self.is_directed_by_default, |kind| kind == "directed");
        if let Some(weight) = attribute(tag, "weight")? {
            self.attributes.record(Some(edge), "weight", &weight, line);
        }
        Ok(Element::Edge(edge))
    }

    fn value(&mut self, tag: &BytesStart, owner: &Element, line: u64) -> Result<()> {
        // Version 1.0 names the attribute with `id`.
        let id = attribute(tag, "id")?.map_or_else(|| required(tag, "for"), Ok);
        let id = attribute(tag, "for")?.map_or(id, Ok)?;
        let value = attribute(tag, "value")?.unwrap_or_default();
        let title = |class: Class| {
            let title = self.titles[class as usize].get(id.as_ref());
            title.map_or(id.as_ref(), String::as_str)
        };
        match *owner {
            _ if value.is_empty() => {}
            Element::Edge(edge) => {
                (self.attributes).record(Some(edge), title(Class::Edge), &value, line)
            }
            Element::Node(node) if title(Class::Node) == "bipartite" => {
                self.nodes.set_side(node, &value)
            }
            _ => {}
        }
        Ok(())
    }
}

impl xml::Document for Gexf<'_> {
    type Element = Element;

    const NAME: &'static str = "GEXF";

    fn start(&mut self, tag: &BytesStart, open: &[Element], line: u64) -> Result<Element> {
        Ok(match (tag.local_name().as_ref(), open) {
            (b"graph", _) => {
                let says =
                    |name, value| Ok(attribute(tag, name)?.as_deref() == Some(value)) as Result<_>;
                self.is_directed_by_default = says("defaultedgetype", "directed")?;
                if says("mode", "dynamic")? {
                    self.graph
                        .notes
                        .warn("the edges of all times were merged into one graph");
                }
                Element::Other
            }
            (b"attributes", _) => match attribute(tag, "class")?.as_deref() {
                Some("edge") => Element::Declarations(Class::Edge),
                _ => Element::Declarations(Class::Node),
            },
            (b"attribute", &[.., Element::Declarations(class)]) => {
                let id = required(tag, "id")?;
                let title = attribute(tag, "title")?.unwrap_or_else(|| id.clone());
                self.titles[class as usize].insert(id.into(), title.to_string());
                match class {
                    Class::Edge => Element::EdgeAttribute(title.into()),
                    Class::Node => Element::Other,
                }
            }
            (b"default", [.., Element::EdgeAttribute(title)]) => Element::Default(title.clone()),
            (b"node", _) => self.node(tag)?,
            (b"edge", _) => self.edge(tag, line)?,
            (b"attvalue", [.., owner, _attvalues]) => {
                self.value(tag, owner, line)?;
                Element::Other
            }
            _ => Element::Other,
        })
    }

    fn has_text(element: &Element) -> bool {
        matches!(element, Element::Default(_))
    }

    fn text(&mut self, element: Element, text: &str, _: &[Element], line: u64) {
        if let Element::Default(title) = element {
            self.attributes.record(None, &title, text, line);
        }
    }
}
