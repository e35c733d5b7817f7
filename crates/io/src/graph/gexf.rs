//! GEXF 1.0 to 1.3, as Gephi and networkx write it.
//!
//! On quick-xml's events, because the gexf crate only writes, and serde would give a fault no line.

use std::collections::HashMap;

use super::Relations;
use super::declared::TIMES_MERGED;
use super::xml::{self, Element, attribute, required, says};
use crate::ReadOptions;
use crate::error::Result;
use crate::source::Text;

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    // The titles of attributes by their ids: those of nodes, then those of edges.
    let mut titles: [HashMap<String, String>; 2] = Default::default();
    let mut declares_edges = false;
    let content = xml::read(&mut text, "GEXF", options, |document, tag| {
        match (tag.local_name().as_ref(), &document.open[..]) {
            (b"graph", _) => {
                if says(tag, "mode", "dynamic")? {
                    document.content.graph.notes.warn(TIMES_MERGED);
                }
                return Ok(Element::Part(says(tag, "defaultedgetype", "directed")?));
            }
            (b"attributes", _) => declares_edges = says(tag, "class", "edge")?,
            (b"attribute", _) => {
                let id = required(tag, "id")?;
                let title = attribute(tag, "title")?.unwrap_or_else(|| id.clone());
                titles[usize::from(declares_edges)].insert(id.into(), title.to_string());
                if declares_edges {
                    return Ok(Element::EdgeKey(title.into()));
                }
            }
            (b"node", _) => {
                let node = document.content.graph.node(&required(tag, "id")?)?;
                if let Some(label) = attribute(tag, "label")? {
                    document.content.names.insert(node, label.trim().into());
                }
                return Ok(Element::Node(node));
            }
            (b"edge", _) => {
                let is_directed = attribute(tag, "type")?.map(|kind| kind == "directed");
                let edge = document.edge(tag, is_directed)?;
                if let Some(weight) = attribute(tag, "weight")? {
                    let attributes = &mut document.content.attributes;
                    attributes.record(Some(edge), "weight", &weight, document.line);
                }
                return Ok(Element::Edge(edge));
            }
            (b"attvalue", [.., owner, _attvalues]) => {
                // Version 1.0 names the attribute with `id`.
                let id = attribute(tag, "for")?.or(attribute(tag, "id")?);
                let id = id.map_or_else(|| required(tag, "for"), Ok)?;
                let value = attribute(tag, "value")?.unwrap_or_default();
                let is_edge = matches!(owner, Element::Edge(_));
                let title = titles[usize::from(is_edge)].get(&*id);
                let title = title.map_or(&*id, String::as_str);
                if !value.is_empty() && (is_edge || title == "bipartite") {
                    document.set(title, &value);
                }
            }
            _ => {}
        }
        Ok(Element::Other)
    })?;
    content.finish("GEXF", options.sides, text.notes())
}
