//! What the formats that declare each node share: GraphML, GEXF, GML and Pajek.

use std::collections::{HashMap, HashSet};

use super::attributes::Attributes;
use super::builder::Builder;
use super::nodes::Nodes;
use super::{Relations, sides};
use crate::dictionary::without_numpy_type;
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::{ReadOptions, Sides, settings};

pub(super) const CORRECT: &str = "correct the file, or save it again";
pub(super) const TIMES_MERGED: &str = "the edges of all times were merged into one graph";

/// Resolves entities such as `&#252;` and `&uuml;`. Many files leave a plain `&` as it is.
pub(super) fn unescape(label: &str) -> String {
    quick_xml::escape::unescape(label).map_or_else(|_| label.into(), String::from)
}

/// The error for a second `what` in one file.
pub(super) fn second(what: &str) -> Error {
    Error::new(format!("a second {what} starts here")).remedy("save each to a file of its own")
}

/// A graph whose nodes and edges have named attributes.
#[derive(Default)]
pub(super) struct Declared {
    pub graph: Builder,
    pub names: HashMap<u32, String>,
    /// 0 or 1, for the nodes whose side the file gives.
    pub sides: HashMap<u32, usize>,
    /// The boxes that yEd draws round other nodes.
    pub groups: HashSet<u32>,
    pub attributes: Attributes,
}

impl Declared {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            attributes: Attributes::new(options),
            ..Self::default()
        }
    }

    /// Takes the value of networkx's attribute `bipartite`.
    pub fn set_side(&mut self, node: u32, value: &str) {
        match without_numpy_type(value).to_ascii_lowercase().as_str() {
            "0" | "0.0" | "false" => _ = self.sides.insert(node, 0),
            "1" | "1.0" | "true" => _ = self.sides.insert(node, 1),
            _ => {}
        }
    }

    pub fn finish(mut self, format: &str, sides: Sides, notes: Notes) -> Result<Relations> {
        let kept = self.drop_groups();
        if !self.names.is_empty() || sides == Sides::Two {
            self.name_nodes(&kept, sides == Sides::Two)?;
        }
        self.attributes.apply(&mut self.graph)?;
        self.graph.list_both_ways(sides);
        self.graph.finish(format, notes)
    }

    /// Replaces the ids of nodes by their names, unless two nodes would then be merged.
    fn name_nodes(&mut self, kept: &[u32], has_sides: bool) -> Result<()> {
        let ids = std::mem::take(&mut self.graph.nodes).labels;
        let name = |(id, node): (&String, &u32)| {
            let name = self.names.remove(node).filter(|name| !name.is_empty());
            name.unwrap_or_else(|| id.clone())
        };
        let names: Vec<_> = ids.iter().zip(kept).map(name).collect();
        let sides = (has_sides.then(|| self.assign_sides(kept, &names))).transpose()?;
        let numbered = |mut labels: Vec<String>| {
            let note = (sides.as_ref()).map(|sides| sides::mark(&mut labels, |node| sides[node]));
            (Nodes::from_labels(labels), note)
        };
        let (mut nodes, mut note) = numbered(names);
        if nodes.labels.len() < ids.len() {
            (self.graph.notes).warn("the nodes are named by their ids, since their labels repeat");
            (nodes, note) = numbered(ids);
        }
        note.into_iter().for_each(|note| self.graph.notes.add(note));
        self.graph.nodes = nodes;
        Ok(())
    }

    /// Drops the groups that are in no edge. Returns the old index of each node that is left.
    fn drop_groups(&mut self) -> Vec<u32> {
        let (graph, dropped) = (&mut self.graph, &mut self.groups);
        let nodes = graph.labels().len();
        if !dropped.is_empty() {
            let ends = sides::ends(&graph.edges, nodes);
            dropped.retain(|&group| ends[group as usize] == [false; 2]);
            graph.relabel(|node, id| (!dropped.contains(&node)).then_some(id));
            (graph.notes).warn_of(dropped.len() as u64, "group", "skipped for having no edges");
        }
        Vec::from_iter((0..nodes as u32).filter(|node| !dropped.contains(node)))
    }

    /// Each node's side: as declared, or else by the end at which edges list it. Every edge is
    /// turned to go from the first side to the second.
    fn assign_sides(&mut self, kept: &[u32], names: &[String]) -> Result<Vec<usize>> {
        let remedy = "give each node the attribute bipartite, 0 or 1, or leave out {}";
        let refuse = |cause| Err(Error::new(cause).advise(remedy, &[settings::BIPARTITE]));
        let (edges, mut sides) = (&mut self.graph.edges, Vec::new());
        for (node, ends) in sides::ends(edges, kept.len()).iter().enumerate() {
            let declared = self.sides.get(&kept[node]).copied();
            if declared.is_none() && ends[0] && ends[1] {
                let name = quoted(&names[node]);
                return refuse(format!(
                    "the node {name} is on both sides: one edge starts at it and one ends at it"
                ));
            }
            sides.push(declared.unwrap_or(ends[1].into()));
        }
        for edge in edges {
            let (from, to) = (edge.from as usize, edge.to as usize);
            if sides[from] == sides[to] {
                let [from, to] = [from, to].map(|node| quoted(&names[node]));
                return refuse(format!(
                    "an edge joins {from} and {to}, which are on the same side"
                ));
            }
            if sides[from] == 1 {
                (edge.from, edge.to) = (edge.to, edge.from);
            }
        }
        Ok(sides)
    }
}
