//! Two kinds of item, told apart by a prefix on each label: `userId:1` and `movieId:1`.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexSet;

use super::{Edge, Relations};
use crate::Sides;
use crate::error::quoted;

/// The names of sides that have none of their own.
pub(super) const UNNAMED: [&str; 2] = ["left", "right"];
const ROLES: [&str; 2] = ["source", "target"];

impl Relations {
    /// The two prefixes that the labels have, if every edge but a loop joins one to the other. The
    /// first is `source`, or else that which most edges lead from.
    pub fn kinds(&self) -> Option<[&str; 2]> {
        let one = prefix(self.labels.first()?)?;
        let mut other = None;
        let is_other = |label| match prefix(label)? {
            name if name == one => Some(false),
            name => (*other.get_or_insert(name) == name).then_some(true),
        };
        let labels = self.labels.iter().map(String::as_str);
        let is_other: Vec<_> = labels.map(is_other).collect::<Option<_>>()?;
        let mut from = [(0, one), (0, other?)];
        for edge in self.edges.iter().filter(|edge| edge.from != edge.to) {
            let side = *is_other.get(edge.from as usize)?;
            (side != *is_other.get(edge.to as usize)?).then_some(())?;
            from[usize::from(side)].0 += 1;
        }
        from.sort_by_key(|&(count, name)| (Reverse(count), name));
        let names = from.map(|(_, name)| name);
        let are_roles = names == [ROLES[1], ROLES[0]];
        Some(if are_roles { ROLES } else { names })
    }

    /// Whether the labels are those that [`Self::with_roles`] gives.
    pub fn has_roles(&self) -> bool {
        let ids = |role: &str| -> HashSet<&str> {
            let id = |label| str::strip_prefix(label, role)?.strip_prefix(':');
            HashSet::from_iter(self.labels.iter().map(String::as_str).filter_map(id))
        };
        self.kinds() == Some(ROLES) && ids(ROLES[0]) == ids(ROLES[1])
    }

    /// Makes each node two, `source:label` for the edges from it and `target:label` for those to it.
    /// Unless the rows are `directed`, an edge leads both ways. Labels that have a role keep it.
    #[must_use]
    pub fn with_roles(mut self) -> Self {
        let has_prefixes = self.kinds() == Some(ROLES);
        let mut ids = IndexSet::new();
        let nodes = Vec::from_iter(self.labels.iter().map(|label| {
            let (role, id) =
                (label.split_once(':').filter(|_| has_prefixes)).unwrap_or(("", label));
            let source = 2 * ids.insert_full(id).0 as u32;
            [
                source + u32::from(role == ROLES[1]),
                source + u32::from(role != ROLES[0]),
            ]
        }));
        if !self.directed && !has_prefixes {
            let count = self.edges.len();
            self.edges.extend_from_within(..);
            for edge in &mut self.edges[count..] {
                (edge.from, edge.to) = (edge.to, edge.from);
            }
        }
        for edge in &mut self.edges {
            let node =
                |old: u32, end: usize| nodes.get(old as usize).map_or(u32::MAX, |new| new[end]);
            let (from, to) = (node(edge.from, 0), node(edge.to, 1));
            // A node's link to itself stays a loop.
            (edge.from, edge.to) = (from, if from / 2 == to / 2 { from } else { to });
        }
        let both = |id| ROLES.map(|role| format!("{role}:{id}"));
        self.labels = ids.into_iter().flat_map(both).collect();
        self.description += ", directed, with each node as \"source:\" and as \"target:\"";
        self.directed = true;
        self
    }

    pub(super) fn with_roles_if(self, sides: Sides) -> Self {
        match sides {
            Sides::Roles => self.with_roles(),
            _ => self,
        }
    }

    /// Whether no item is at the start of one edge and at the end of another.
    pub fn has_separate_ends(&self) -> bool {
        !self.has_unknown_end() && !ends(&self.edges, self.labels.len()).contains(&[true; 2])
    }

    fn has_unknown_end(&self) -> bool {
        (self.edges.iter()).any(|edge| edge.from.max(edge.to) as usize >= self.labels.len())
    }

    /// Makes a label `names[0]:label` as an edge's `from`, and `names[1]:label` as its `to`. One
    /// that is in no edge joins the first side.
    ///
    /// A colon in a name becomes `_`, and names that are equal or empty become `left` and `right`.
    /// Nothing is added if each side already has a prefix of its own.
    #[must_use]
    pub fn keep_sides_apart(mut self, names: [&str; 2]) -> Self {
        if self.has_unknown_end() {
            return self;
        }
        if let Some(own) = self.kinds().map(describe) {
            self.description += &format!(", {own}");
            return self;
        }
        let mut names = names.map(|name| name.trim().replace(':', "_"));
        if names[0] == names[1] || names.iter().any(String::is_empty) {
            names = UNNAMED.map(str::to_owned);
        }
        let mut labels = Vec::new();
        let mut numbers = vec![[None; 2]; self.labels.len()];
        for edge in &mut self.edges {
            for (side, node) in [&mut edge.from, &mut edge.to].into_iter().enumerate() {
                let old = *node as usize;
                *node = *numbers[old][side].get_or_insert_with(|| {
                    labels.push(format!("{}:{}", names[side], self.labels[old]));
                    (labels.len() - 1) as u32
                });
            }
        }
        let isolated = (self.labels.iter().zip(&numbers)).filter(|(_, new)| **new == [None; 2]);
        labels.extend(isolated.map(|(label, _)| format!("{}:{label}", names[0])));
        self.labels = labels;
        self.description += &format!(", {}", describe([&names[0], &names[1]]));
        self
    }
}

/// For each node, whether it is some edge's `from`, and whether it is some edge's `to`.
pub(super) fn ends(edges: &[Edge], nodes: usize) -> Vec<[bool; 2]> {
    let mut ends = vec![[false; 2]; nodes];
    for edge in edges {
        ends[edge.from as usize][0] = true;
        ends[edge.to as usize][1] = true;
    }
    ends
}

/// The labels that are one edge's `from` and one edge's `to`.
pub(super) fn shared<'a>(labels: &'a [String], edges: &[Edge]) -> Vec<&'a str> {
    let nodes = labels.iter().zip(ends(edges, labels.len()));
    Vec::from_iter(nodes.filter_map(|(label, ends)| (ends == [true; 2]).then_some(&**label)))
}

/// Puts `left:` or `right:` before each label by its side, unless the sides have their own
/// prefixes. Returns the note that says so.
pub(super) fn mark(labels: &mut [String], side_of: impl Fn(usize) -> usize) -> String {
    let common_prefix = |side| {
        let nodes = (0..labels.len()).filter(|&node| side_of(node) == side);
        let mut prefixes = nodes.map(|node| prefix(&labels[node]));
        let first = prefixes.next()??;
        prefixes.all(|other| other == Some(first)).then_some(first)
    };
    if let [Some(left), Some(right)] = [0, 1].map(common_prefix)
        && left != right
    {
        return describe([left, right]);
    }
    for (node, label) in labels.iter_mut().enumerate() {
        *label = format!("{}:{label}", UNNAMED[side_of(node)]);
    }
    describe(UNNAMED)
}

fn describe(prefixes: [&str; 2]) -> String {
    let [left, right] = prefixes.map(|prefix| quoted(&format!("{prefix}:")));
    format!("bipartite, with the sides kept apart as {left} and {right}")
}

/// What comes before the first colon, unless that is the scheme of a URL.
fn prefix(label: &str) -> Option<&str> {
    let (prefix, rest) = label.split_once(':')?;
    (!prefix.is_empty() && !rest.starts_with("//")).then_some(prefix)
}
