//! GEXF 1.0 to 1.3, as Gephi and networkx write it.
//!
//! On quick-xml's events, because the gexf crate only writes, and serde would give a fault no line.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::Relations;
use super::declared::{Attributed, TIMES_MERGED};
use super::xml::{self, Document, Element, attribute, required, says};
use crate::ReadOptions;
use crate::error::Result;
use crate::source::Text;

#[derive(Default)]
struct Gexf {
    /// The titles of attributes by their ids: those of nodes, then those of edges.
    titles: [HashMap<String, String>; 2],
    is_directed_by_default: bool,
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let mut gexf = Gexf::default();
    let content = xml::read(&mut text, "GEXF", options, |document, tag| {
        gexf.start(document, tag)
    })?;
    content.finish("GEXF", options.sides, text.notes())
}

impl Gexf {
    fn start(&mut self, document: &mut Document, tag: &BytesStart) -> Result<Element> {
        let line = document.line;
        let Attributed {
            graph,
            nodes,
            attributes,
        } = &mut document.content;
        match (tag.local_name().as_ref(), &document.open[..]) {
            (b"graph", _) => {
                self.is_directed_by_default = says(tag, "defaultedgetype", "directed")?;
                if says(tag, "mode", "dynamic")? {
                    graph.notes.warn(TIMES_MERGED);
                }
            }
            (b"attributes", _) => {
                let of_edges = says(tag, "class", "edge")?;
                return Ok(Element::Declarations { of_edges });
            }
            (b"attribute", &[.., Element::Declarations { of_edges }]) => {
                let id = required(tag, "id")?;
                let title = attribute(tag, "title")?.unwrap_or_else(|| id.clone());
                self.titles[usize::from(of_edges)].insert(id.into(), title.to_string());
                if of_edges {
                    return Ok(Element::EdgeKey(title.into()));
                }
            }
            (b"default", [.., Element::EdgeKey(title)]) => {
                return Ok(Element::Value(title.clone()));
            }
            (b"node", _) => {
                let node = graph.node(&required(tag, "id")?)?;
                if let Some(label) = attribute(tag, "label")? {
                    nodes.names.insert(node, label.trim().into());
                }
                return Ok(Element::Node(node));
            }
            (b"edge", _) => {
                let edge = xml::add_edge(tag, graph)?;
                let is_directed = attribute(tag, "type")?.map(|kind| kind == "directed");
                graph.direct_last(is_directed.unwrap_or(self.is_directed_by_default));
                if let Some(weight) = attribute(tag, "weight")? {
                    attributes.record(Some(edge), "weight", &weight, line);
                }
                return Ok(Element::Edge(edge));
            }
            (b"attvalue", [.., owner, _attvalues]) => {
                // Version 1.0 names the attribute with `id`.
                let id = attribute(tag, "for")?.or(attribute(tag, "id")?);
                let id = id.map_or_else(|| required(tag, "for"), Ok)?;
                let value = attribute(tag, "value")?.unwrap_or_default();
                let titles = &self.titles[usize::from(matches!(owner, Element::Edge(_)))];
                match (owner, titles.get(&*id).map_or(&*id, String::as_str)) {
                    _ if value.is_empty() => {}
                    (&Element::Edge(edge), title) => {
                        attributes.record(Some(edge), title, &value, line)
                    }
                    (&Element::Node(node), "bipartite") => nodes.set_side(node, &value),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(Element::Other)
    }
}
