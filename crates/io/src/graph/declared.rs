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

/// A graph whose nodes and edges have named attributes.
pub(super) struct Attributed<'a> {
    pub graph: Builder,
    pub nodes: DeclaredNodes,
    pub attributes: Attributes<'a>,
}

impl<'a> Attributed<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            graph: Builder::default(),
            nodes: DeclaredNodes::default(),
            attributes: Attributes::new(options),
        }
    }

    pub fn finish(mut self, format: &str, sides: Sides, notes: Notes) -> Result<Relations> {
        self.nodes.apply(&mut self.graph, sides)?;
        self.attributes.apply(&mut self.graph)?;
        self.graph.list_both_ways(sides);
        self.graph.finish(format, notes)
    }
}

/// Resolves entities such as `&#252;` and `&uuml;`. Many files leave a plain `&` as it is.
pub(super) fn unescape(label: &str) -> String {
    quick_xml::escape::unescape(label).map_or_else(|_| label.into(), String::from)
}

/// The error for a second `what` in one file.
pub(super) fn second(what: &str) -> Error {
    Error::new(format!("a second {what} starts here")).remedy("save each to a file of its own")
}

#[derive(Default)]
pub(super) struct DeclaredNodes {
    pub names: HashMap<u32, String>,
    /// 0 or 1, for the nodes whose side the file gives.
    pub sides: HashMap<u32, usize>,
    /// The boxes that yEd draws round other nodes.
    pub groups: Vec<u32>,
}

impl DeclaredNodes {
    /// Takes the value of networkx's attribute `bipartite`.
    pub fn set_side(&mut self, node: u32, value: &str) {
        match without_numpy_type(value).to_ascii_lowercase().as_str() {
            "0" | "0.0" | "false" => _ = self.sides.insert(node, 0),
            "1" | "1.0" | "true" => _ = self.sides.insert(node, 1),
            _ => {}
        }
    }

    /// Replaces the ids of nodes by their names, unless two nodes would then be merged.
    pub fn apply(mut self, graph: &mut Builder, sides: Sides) -> Result<()> {
        let kept = self.drop_groups(graph);
        if self.names.is_empty() && sides != Sides::Two {
            return Ok(());
        }
        let name = |(id, node): (&String, &u32)| {
            let name = self.names.remove(node).filter(|name| !name.is_empty());
            name.unwrap_or_else(|| id.clone())
        };
        let names: Vec<_> = graph.labels().iter().zip(&kept).map(name).collect();
        let node_sides = (sides == Sides::Two).then(|| self.assign_sides(graph, &kept, &names));
        let node_sides = node_sides.transpose()?;
        let numbered = |mut labels: Vec<String>| {
            let note =
                (node_sides.as_ref()).map(|sides| sides::mark(&mut labels, |node| sides[node]));
            (Nodes::from_labels(labels), note)
        };
        let (mut nodes, mut note) = numbered(names);
        if nodes.labels.len() < graph.labels().len() {
            let text = "the nodes are named by their ids, since their labels repeat";
            graph.notes.warn(text);
            (nodes, note) = numbered(graph.labels().to_vec());
        }
        note.into_iter().for_each(|note| graph.notes.add(note));
        graph.nodes = nodes;
        Ok(())
    }

    /// Drops the groups that are in no edge. Returns the old index of each node that is left.
    fn drop_groups(&self, graph: &mut Builder) -> Vec<u32> {
        let nodes = graph.labels().len();
        let mut dropped = HashSet::<u32>::from_iter(self.groups.iter().copied());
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
    fn assign_sides(
        &self,
        graph: &mut Builder,
        kept: &[u32],
        names: &[String],
    ) -> Result<Vec<usize>> {
        let remedy = "give each node the attribute bipartite, 0 or 1, or leave out {}";
        let refuse = |cause| Err(Error::new(cause).advise(remedy, &[settings::BIPARTITE]));
        let mut sides = Vec::new();
        for (node, ends) in sides::ends(&graph.edges, kept.len()).iter().enumerate() {
            let declared = self.sides.get(&kept[node]).copied();
            if declared.is_none() && ends[0] && ends[1] {
                let name = quoted(&names[node]);
                return refuse(format!(
                    "the node {name} is on both sides: one edge starts at it and one ends at it"
                ));
            }
            sides.push(declared.unwrap_or(ends[1].into()));
        }
        for edge in &mut graph.edges {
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
