//! Which items have a distance.

use serde_json::{Value, json};

use super::pack::pack;

/// An item is at the distance of the clouds from those in the group that it is joined to, and at 0
/// from its twin. It has no path to any other.
#[derive(Clone, Debug)]
pub struct Paths {
    /// Each item's.
    pub groups: Vec<u32>,
    /// The group that each item is joined to.
    pub joined_groups: Vec<u32>,
    /// For each item, the same node in its other role.
    pub twins: Vec<Option<u32>>,
    /// If items of different roles may have paths that the page does not hold, the role of each.
    pub roles: Option<Vec<bool>>,
}

impl Paths {
    pub(super) fn packed(&self) -> Value {
        let words = |numbers: &[u32]| pack(numbers.iter().map(|x| x.to_le_bytes()));
        json!({
            "groups": words(&self.groups),
            "joined_groups": words(&self.joined_groups),
            "twins": pack(self.twins.iter().map(|x| x.unwrap_or(u32::MAX).to_le_bytes())),
            "roles": self.roles.as_ref().map(|roles| pack(roles.iter().map(|&x| [x.into()]))),
        })
    }
}
