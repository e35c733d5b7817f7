//! The names and sides of nodes, in the formats that declare each node.

use std::collections::HashMap;

use super::builder::Builder;
use super::nodes::Nodes;
use super::sides::{self, Ends};
use crate::dictionary::without_numpy_type;
use crate::error::{Error, Result, quoted};
use crate::{Sides, settings};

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
        self.drop_groups(graph);
        if self.names.is_empty() && sides != Sides::Two {
            return Ok(());
        }
        let name = |(id, node): (&String, u32)| {
            let name = self.names.remove(&node).filter(|name| !name.is_empty());
            name.unwrap_or_else(|| id.clone())
        };
        let names: Vec<_> = graph.labels().iter().zip(0..).map(name).collect();
        let node_sides = match sides {
            Sides::Two => Some(self.assign_sides(graph, &names)?),
            _ => None,
        };
        let numbered = |mut labels: Vec<String>| {
            let note =
                (node_sides.as_ref()).map(|sides| sides::mark(&mut labels, |node| sides[node]));
            (Nodes::from_labels(labels), note)
        };
        let (mut nodes, mut note) = numbered(names);
        if nodes.labels.len() < graph.labels().len() {
            graph
                .notes
                .warn("the nodes are named by their ids, since their labels repeat");
            (nodes, note) = numbered(graph.labels().to_vec());
        }
        note.into_iter().for_each(|note| graph.notes.add(note));
        graph.nodes = nodes;
        Ok(())
    }

    /// Drops the groups that no edge touches, which are no items.
    fn drop_groups(&mut self, graph: &mut Builder) {
        if self.groups.is_empty() {
            return;
        }
        let ends = Ends::of(&graph.edges, graph.labels().len());
        let mut is_kept = vec![true; graph.labels().len()];
        for &group in &self.groups {
            is_kept[group as usize] = ends.0[group as usize] != [false; 2];
        }
        let mut nodes = Nodes::default();
        let place = |(id, is_kept): (&String, bool)| is_kept.then(|| nodes.add(id)).flatten();
        let places: Vec<_> = graph.labels().iter().zip(is_kept).map(place).collect();
        self.names = moved(std::mem::take(&mut self.names), &places);
        self.sides = moved(std::mem::take(&mut self.sides), &places);
        let dropped = graph.labels().len() - nodes.labels.len();
        let places: Vec<_> = places.into_iter().map(Option::unwrap_or_default).collect();
        graph.renumber(nodes, &places);
        (graph.notes).warn_of(dropped as u64, "group", "skipped for having no edges");
    }

    /// Each node's side: as declared, or else by the end at which edges list it. Every edge is
    /// turned to go from the first side to the second.
    fn assign_sides(&self, graph: &mut Builder, names: &[String]) -> Result<Vec<usize>> {
        let refuse = |cause: String| {
            Error::new(cause).advise(
                "give each node the attribute bipartite, 0 or 1, or leave out {}",
                &[settings::BIPARTITE],
            )
        };
        let mut sides = Vec::new();
        for (node, ends) in (0..).zip(Ends::of(&graph.edges, names.len()).0) {
            sides.push(match (self.sides.get(&node), ends) {
                (Some(&side), _) => side,
                (None, [true, true]) => {
                    return Err(refuse(format!(
                        "the node {} is on both sides: one edge starts at it and one ends at it",
                        quoted(&names[node as usize])
                    )));
                }
                (None, [_, is_target]) => usize::from(is_target),
            });
        }
        for edge in &mut graph.edges {
            let (from, to) = (edge.from as usize, edge.to as usize);
            if sides[from] == sides[to] {
                let [from, to] = [from, to].map(|node| quoted(&names[node]));
                return Err(refuse(format!(
                    "an edge joins {from} and {to}, which are on the same side"
                )));
            }
            if sides[from] == 1 {
                (edge.from, edge.to) = (edge.to, edge.from);
            }
        }
        Ok(sides)
    }
}

fn moved<T>(by_node: HashMap<u32, T>, places: &[Option<u32>]) -> HashMap<u32, T> {
    let place = |(node, value)| Some((places[node as usize]?, value));
    by_node.into_iter().filter_map(place).collect()
}
