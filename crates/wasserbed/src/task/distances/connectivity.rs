//! The components that a model keeps, by which it knows the pairs that have no path.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::extension::Extension;
use super::input::Input;
use super::refusals;
use crate::base::stop;
use crate::input::graph::{Components, Source};
use crate::model::{Condensation, SourceData, are_several};
use crate::{Model, Result};

pub(super) struct Connectivity {
    /// See [`Model::components`].
    components: Option<Vec<u32>>,
    condensation: Option<Arc<Condensation>>,
}

/// A node of the graph in which each component of the old model is contracted to one.
#[derive(PartialEq, Eq, Hash)]
enum Node<'a> {
    Old(u32),
    New(&'a str),
}

impl Connectivity {
    pub fn of(input: &Input) -> Self {
        let Input {
            adjacency,
            components,
            source,
            ..
        } = input;
        if !adjacency.is_directed() {
            let is_needed = components.sizes.len() > 1 || source.roles().is_some();
            return Self {
                components: is_needed.then(|| components.of_node.clone()),
                condensation: None,
            };
        }
        let mut arcs = Vec::from_iter(
            source
                .rows()
                .map(|(from, to, _)| (from, adjacency.first_role(to))),
        );
        // Each target joins the component of its source.
        arcs.extend(
            adjacency
                .nodes()
                .filter_map(|item| Some((item, adjacency.twin(item)?))),
        );
        let (components, condensation) = Condensation::new(adjacency.node_count(), &arcs);
        Self {
            components: Some(components),
            condensation: Some(condensation.into()),
        }
    }

    /// Of a model with new items. It is an error if they make a path where the model has none.
    pub fn grown(extension: &Extension) -> Result<Self> {
        let Extension {
            model,
            input,
            mapping,
        } = extension;
        let roles = model.kinds().filter(|_| model.has_one_way_paths());
        let component = |row: usize| model.components().map_or(0, |all| all[row]);
        let mut numbers = HashMap::default();
        let mut number = |node| {
            let next = numbers.len() as u32;
            *numbers.entry(node).or_insert(next)
        };
        let node_of = Vec::from_iter(mapping.labels.iter().enumerate().map(|(row, label)| {
            let twin = || model.labels().find(&roles?.twin(label)?);
            number(
                match Some(row).filter(|&row| row < model.len()).or_else(twin) {
                    Some(old) => Node::Old(component(old)),
                    None => Node::New(roles.map_or(label, |it| it.id(label))),
                },
            )
        }));
        let old_arcs = model
            .condensation()?
            .into_iter()
            .flat_map(Condensation::arcs);
        let old_arcs = old_arcs.map(|(from, to)| (number(Node::Old(from)), number(Node::Old(to))));
        let mut arcs = Vec::from_iter(old_arcs);
        let (known, mut starts) = (HashSet::from_iter(arcs.iter().copied()), Vec::new());
        let before = Condensation::new(numbers.len(), &arcs);
        // A table's rows between old items are not fitted.
        let is_graph = matches!(input.source, Source::Graph(_));
        for (a, b, _) in extension.rows(|has_new| has_new || is_graph) {
            let [a, b] = [a, b].map(|row| node_of[row as usize]);
            if a != b && !known.contains(&(a, b)) {
                let both = [(a, b), (b, a)];
                let new = &both[..if roles.is_some() { 1 } else { 2 }];
                starts.extend(new.iter().map(|arc| arc.0));
                arcs.extend(new);
            }
        }
        let after = Condensation::new(numbers.len(), &arcs);
        if let Some(ends) = new_path(&node_of[..model.len()], starts, &before, &after)? {
            let [a, b] = refusals::names(model, ends);
            let cause =
                format!("the input joins {a} to {b}, between which the model has no distance");
            return Err(refusals::refusal(cause, input.source));
        }
        let components = Vec::from_iter(node_of.iter().map(|&node| after.0[node as usize]));
        let is_needed = model.components().is_some() || are_several(&components);
        Ok(Self {
            components: is_needed.then_some(components),
            condensation: roles.map(|_| after.1.into()),
        })
    }

    /// The components in which every item has a path to every other.
    pub fn strong(&self, input: &Input) -> Components {
        (self.components.clone()).map_or_else(|| input.components.clone(), Components::new)
    }

    pub fn give_to(&self, model: Model) -> Model {
        let mut model = model.with_components(self.components.clone());
        model.set_source(SourceData {
            condensation: self.condensation.clone(),
            ..SourceData::default()
        });
        model
    }
}

/// Two old rows that have a path `after` and had none `before`. Any such path has a first new arc, and
/// so there is one from the `starts` of those.
fn new_path(
    node_of_row: &[u32],
    mut starts: Vec<u32>,
    before: &(Vec<u32>, Condensation),
    after: &(Vec<u32>, Condensation),
) -> Result<Option<[u32; 2]>> {
    let first_rows = (0..node_of_row.len() as u32).rev();
    let row_of = HashMap::from_iter(first_rows.map(|row| (node_of_row[row as usize], row)));
    let mut members = HashMap::<u32, Vec<u32>>::default();
    for &node in row_of.keys() {
        members
            .entry(after.0[node as usize])
            .or_default()
            .push(node);
    }
    starts.retain(|node| row_of.contains_key(node));
    starts.sort_unstable();
    starts.dedup();
    for start in starts {
        stop::check()?;
        let [had, has] = [before, after].map(|(of_node, condensation)| {
            let mut reached = condensation.reached(of_node[start as usize], true);
            reached.insert(of_node[start as usize]);
            reached
        });
        let ends = has.iter().filter_map(|it| members.get(it)).flatten();
        let new = ends.filter(|&&end| !had.contains(&before.0[end as usize]));
        if let Some(end) = new.map(|end| row_of[end]).min() {
            return Ok(Some([row_of[&start], end]));
        }
    }
    Ok(None)
}
