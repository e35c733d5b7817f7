//! GraphML, as networkx, igraph, Gephi, Cytoscape and yEd write it.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::Relations;
use super::xml::{self, Document, Element, attribute, required, says};
use crate::ReadOptions;
use crate::error::{Error, Result};
use crate::source::Text;
use crate::table::number::is_integer;

/// The names of attributes, by their ids.
type Keys = HashMap<String, String>;

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let mut keys = Keys::new();
    let mut content = xml::read(&mut text, "GraphML", options, |document, tag| {
        start(document, tag, &mut keys)
    })?;
    if !are_generated(content.graph.labels(), &keys) {
        content.names.clear();
    }
    content.finish("GraphML", options.sides, text.notes())
}

/// Whether a program generated the `ids`, and kept each node's own name in an attribute: igraph's
/// `n0`, yEd's `n0::n1` within a group, and Cytoscape's numbers.
fn are_generated(ids: &[String], keys: &Keys) -> bool {
    let is_cytoscape = (keys.values()).any(|name| name == "SUID" || name == "shared name");
    let is_serial = |part: &str| part.strip_prefix('n').is_some_and(is_integer);
    (is_cytoscape && ids.iter().all(|id| is_integer(id)))
        || ids.iter().all(|id| id.split("::").all(is_serial))
}

fn start(document: &mut Document, tag: &BytesStart, keys: &mut Keys) -> Result<Element> {
    let in_value = (document.open.iter()).any(|open| matches!(open, Element::Value(_)));
    Ok(match tag.local_name().as_ref() {
        // The labels that yEd and yEd Live draw.
        b"NodeLabel" | b"Label.Text" => Element::Value("label".into()),
        b"Label" => {
            if let Some(text) = attribute(tag, "Text")? {
                document.set("label", &text);
            }
            Element::Other
        }
        _ if in_value => Element::Other,
        b"key" => {
            let id = required(tag, "id")?;
            let name = attribute(tag, "attr.name")?.unwrap_or_else(|| id.clone());
            keys.insert(id.into(), name.to_string());
            match attribute(tag, "for")?.as_deref() {
                None | Some("edge" | "all") => Element::EdgeKey(name.into()),
                Some(_) => Element::Other,
            }
        }
        b"data" => {
            let key = required(tag, "key")?;
            Element::Value(keys.get(&*key).map_or(&*key, String::as_str).into())
        }
        b"graph" | b"port" => Element::Part(says(tag, "edgedefault", "directed")?),
        b"node" => {
            let node = document.content.graph.node(&required(tag, "id")?)?;
            if attribute(tag, "yfiles.foldertype")?.is_some() {
                document.content.groups.insert(node);
            }
            Element::Node(node)
        }
        b"edge" => {
            let is_directed = attribute(tag, "directed")?.map(|it| it == "true" || it == "1");
            Element::Edge(document.edge(tag, is_directed)?)
        }
        b"hyperedge" => {
            let remedy = "replace each by plain edges";
            return Err(Error::new("hyperedges are not read").remedy(remedy));
        }
        _ => Element::Other,
    })
}
