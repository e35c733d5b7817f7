//! GraphML, as networkx, igraph, Gephi, Cytoscape and yEd write it.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::Relations;
use super::attributes::Attributes;
use super::builder::Builder;
use super::declared_nodes::DeclaredNodes;
use super::xml::{self, attribute, required};
use crate::ReadOptions;
use crate::error::{Error, Result};
use crate::source::Text;
use crate::table::number::is_integer;

/// An open element.
enum Element {
    /// The declaration of an attribute of edges, by its name.
    EdgeKey(String),
    Node(u32),
    Edge(usize),
    /// A graph or a port, whose attributes are not those of the node round it.
    Part,
    /// An attribute's value or default, by its name.
    Value(String),
    Other,
}

struct GraphMl<'a> {
    graph: Builder,
    attributes: Attributes<'a>,
    /// The names of attributes, by their ids.
    keys: HashMap<String, String>,
    nodes: DeclaredNodes,
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let mut document = GraphMl {
        graph: Builder::default(),
        attributes: Attributes::new(options),
        keys: HashMap::new(),
        nodes: DeclaredNodes::default(),
    };
    xml::walk(&mut text, &mut document)?;
    if !document.has_made_up_ids() {
        document.nodes.names.clear();
    }
    let mut graph = document.graph;
    document.nodes.apply(&mut graph, options.sides)?;
    document.attributes.apply(&mut graph)?;
    graph.finish("GraphML", text.notes())
}

impl GraphMl<'_> {
    /// Whether a program made the ids up, and kept each node's own name in an attribute: igraph's
    /// `n0`, yEd's `n0::n1` within a group, and Cytoscape's numbers.
    fn has_made_up_ids(&self) -> bool {
        let mut ids = self.graph.labels().iter();
        let is_cytoscape = (self.keys.values()).any(|name| name == "SUID" || name == "shared name");
        let is_serial = |part: &str| part.strip_prefix('n').is_some_and(is_integer);
        (is_cytoscape && ids.clone().all(|id| is_integer(id)))
            || ids.all(|id| id.split("::").all(is_serial))
    }

    fn declare_key(&mut self, tag: &BytesStart) -> Result<Element> {
        let id = required(tag, "id")?;
        let name = attribute(tag, "attr.name")?
            .unwrap_or_else(|| id.clone())
            .into_owned();
        self.keys.insert(id.into(), name.clone());
        Ok(match attribute(tag, "for")?.as_deref() {
            None | Some("edge" | "all") => Element::EdgeKey(name),
            Some(_) => Element::Other,
        })
    }
}

impl xml::Document for GraphMl<'_> {
    type Element = Element;

    const NAME: &'static str = "GraphML";

    fn start(&mut self, tag: &BytesStart, open: &[Element], line: u64) -> Result<Element> {
        let in_value = open.iter().any(Self::has_text);
        Ok(match (tag.local_name().as_ref(), open.last()) {
            // The labels that yEd and yEd Live draw.
            (b"NodeLabel" | b"Label.Text", _) => Element::Value("label".into()),
            (b"Label", _) => {
                if let Some(text) = attribute(tag, "Text")? {
                    self.text(Element::Value("label".into()), &text, open, line);
                }
                Element::Other
            }
            _ if in_value => Element::Other,
            (b"key", _) => self.declare_key(tag)?,
            (b"default", Some(Element::EdgeKey(name))) => Element::Value(name.clone()),
            (b"data", _) => {
                let key = required(tag, "key")?;
                let name = self.keys.get(key.as_ref());
                Element::Value(name.map_or(key.as_ref(), String::as_str).into())
            }
            (b"graph", _) => {
                self.graph.directed |=
                    attribute(tag, "edgedefault")?.as_deref() == Some("directed");
                Element::Part
            }
            (b"port", _) => Element::Part,
            (b"node", _) => {
                let node = self.graph.node(&required(tag, "id")?)?;
                if attribute(tag, "yfiles.foldertype")?.is_some() {
                    self.nodes.groups.push(node);
                }
                Element::Node(node)
            }
            (b"edge", _) => {
                self.graph
                    .edge(&required(tag, "source")?, &required(tag, "target")?, 1.0)?;
                let directed = attribute(tag, "directed")?;
                self.graph.directed |= matches!(directed.as_deref(), Some("true" | "1"));
                Element::Edge(self.graph.edges.len() - 1)
            }
            (b"hyperedge", _) => {
                return Err(
                    Error::new("hyperedges are not read").remedy("replace each by plain edges")
                );
            }
            _ => Element::Other,
        })
    }

    fn has_text(element: &Element) -> bool {
        matches!(element, Element::Value(_))
    }

    fn text(&mut self, element: Element, text: &str, open: &[Element], line: u64) {
        let Element::Value(name) = element else {
            return;
        };
        let owner =
            (open.iter()).rfind(|element| !matches!(element, Element::Value(_) | Element::Other));
        match (owner, name.as_str()) {
            (_, "SUID") => {}
            (Some(&Element::Edge(edge)), _) => {
                self.attributes.record(Some(edge), &name, text, line)
            }
            (Some(Element::EdgeKey(_)), _) => self.attributes.record(None, &name, text, line),
            (Some(&Element::Node(node)), "name") => _ = self.nodes.names.insert(node, text.into()),
            (Some(&Element::Node(node)), "label" | "shared name") => {
                self.nodes.names.entry(node).or_insert_with(|| text.into());
            }
            (Some(&Element::Node(node)), "bipartite") => self.nodes.set_side(node, text),
            _ => {}
        }
    }
}
