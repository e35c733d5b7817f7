//! The members of a map whose items are sets, or documents as sets of their passages.

use serde::Serialize;
use wasserbed_map::squared_distance;

use super::tensors::{Tensor, TensorFile};
use super::{Lists, Model};
use crate::{Error, Result};

const MEMBERS: &str = "members/";
const DESCRIPTION: &str = "member_description";
const OF_SETS: [&str; 2] = ["set_offsets", "set_members"];
const PLACES: &str = "set_member_places";
const ROWS: &str = "member_rows";
const INPUT_ROWS: &str = "input_rows";
const REACH: &str = "set_reach";

#[derive(Debug)]
pub(crate) struct Sets {
    /// A map of vectors, with an item for each member.
    pub members: Model,
    /// That model's description, as its own file would have it.
    description: String,
    /// Each member's row in the input.
    pub rows: Vec<u64>,
    /// Of all inputs so far, with those that were left out.
    pub input_rows: u64,
    /// Each set's members, in the input's order.
    pub of_sets: Lists,
    /// For each of those, its place in that set, or [`Self::NOWHERE`]. An only member is in all.
    pub places: Vec<u16>,
    /// One unit of the sets' clouds, in the units of the members' map.
    pub reach: f32,
}

/// A member of a set, or a passage of a document.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Member<'a> {
    /// Its row in the input, from 0. Those that were added are counted on from the last.
    pub row: u64,
    /// Its label in [`Model::member_map`].
    pub label: &'a str,
    /// For a document, its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passage: Option<&'a str>,
}

impl<'a> Member<'a> {
    /// The passage, or else the label.
    pub fn name(&self) -> &'a str {
        self.passage.unwrap_or(self.label)
    }
}

impl Sets {
    /// The place of an unplaced member.
    pub const NOWHERE: u16 = u16::MAX;

    pub fn new(
        members: Model,
        (rows, input_rows): (Vec<u64>, u64),
        of_sets: Lists,
        places: Vec<u16>,
        reach: f32,
    ) -> Self {
        Self {
            description: members.description().to_string(),
            members,
            rows,
            input_rows,
            of_sets,
            places,
            reach,
        }
    }

    /// The members in one place of a set, those that are nearest to any of `points` first.
    pub fn in_place(&self, set: usize, place: u16, points: &[[f32; 2]]) -> Vec<usize> {
        let (all, places) = (self.of_sets.get(set), &self.places[self.of_sets.span(set)]);
        let there = (all.iter().zip(places)).filter(|it| *it.1 == place || all.len() == 1);
        let gap = |member: usize| {
            let own = [0, 1].map(|axis| self.members.cloud(member)[axis] / self.reach);
            let gaps = points.iter().map(|&point| squared_distance(own, point));
            (gaps.fold(f32::MAX, f32::min), member)
        };
        let mut gaps = Vec::from_iter(there.map(|it| gap(*it.0 as usize)));
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        gaps.into_iter().map(|it| it.1).collect()
    }

    /// For each member, the first set that has it.
    pub fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.members.len()];
        for (set, member) in self.of_sets.pairs() {
            owners[member as usize].get_or_insert(set as usize);
        }
        owners
    }

    /// Just these sets and their own members, and the numbers that those had.
    pub(super) fn select(&self, sets: &[usize]) -> Result<(Self, Vec<usize>)> {
        let all = sets.iter().flat_map(|&set| self.of_sets.get(set));
        let (mut kept, mut numbers) = (Vec::new(), vec![None; self.members.len()]);
        for &member in all {
            numbers[member as usize].get_or_insert_with(|| {
                kept.push(member as usize);
                kept.len() as u32 - 1
            });
        }
        let number = |&member: &u32| numbers[member as usize];
        let mut members = self.members.select(&kept)?;
        if let Some(all) = self.members.stored_membership() {
            members.set_membership(all.select(&self.members.places(), &kept));
        }
        let places = (sets.iter()).flat_map(|&set| &self.places[self.of_sets.span(set)]);
        let selected = Self::new(
            members,
            (
                kept.iter().map(|&member| self.rows[member]).collect(),
                self.input_rows,
            ),
            (sets
                .iter()
                .map(|&set| self.of_sets.get(set).iter().filter_map(number)))
            .collect(),
            places.copied().collect(),
            self.reach,
        );
        Ok((selected, kept))
    }

    pub(super) fn tensors(&self) -> Vec<Tensor<'_>> {
        let source = self.members.source().into_iter();
        let own = (self.members.tensors().into_iter()).chain(source.flat_map(|it| it.tensors()));
        let mut tensors = Vec::from_iter(own.map(|tensor| tensor.under(MEMBERS)));
        tensors.extend(self.of_sets.tensors(OF_SETS));
        tensors.extend([
            Tensor::flat(DESCRIPTION, self.description.as_bytes()),
            Tensor::flat(ROWS, &self.rows),
            Tensor::flat(INPUT_ROWS, std::slice::from_ref(&self.input_rows)),
            Tensor::flat(PLACES, &self.places),
            Tensor::flat(REACH, std::slice::from_ref(&self.reach)),
        ]);
        tensors
    }

    pub(super) fn read(file: &TensorFile, sets: usize) -> Result<Option<Self>> {
        if !file.has(DESCRIPTION) {
            return Ok(None);
        }
        let description = serde_json::from_slice(file.bytes::<u8>(DESCRIPTION, None)?);
        let description = description.map_err(|_| file.invalid(DESCRIPTION))?;
        let members = Model::read(&file.under(MEMBERS, description), None)?;
        // The source file is closed once it is read, so the clouds cannot stay in it.
        let members = members.with_clouds(members.points().into(), *members.geometry())?;
        let of_sets = Lists::read(file, OF_SETS, sets, members.len())?;
        let reach = file.vector::<f32>(REACH, 1)?[0];
        let has_all = members.is_map() && members.stored_membership().is_some();
        if !(has_all && reach.is_normal() && (0..sets).all(|set| !of_sets.get(set).is_empty())) {
            return Err(file.invalid(DESCRIPTION));
        }
        let rows = (
            file.vector(ROWS, members.len())?,
            file.vector(INPUT_ROWS, 1)?[0],
        );
        let places = file.vector(PLACES, of_sets.span(sets - 1).end)?;
        Ok(Some(Self::new(members, rows, of_sets, places, reach)))
    }
}

impl Model {
    /// Whether the items are sets or documents, which have members.
    pub fn has_members(&self) -> bool {
        matches!(self.task(), Some("sets" | "documents"))
    }

    /// The map of all the sets' members, or of all the documents' passages, in the same layout.
    pub fn member_map(&self) -> Result<&Self> {
        Ok(&self.sets()?.members)
    }

    /// The [`Member::row`] of each item of [`Self::member_map`].
    pub fn member_rows(&self) -> Result<&[u64]> {
        Ok(&self.sets()?.rows)
    }

    pub(crate) fn sets(&self) -> Result<&Sets> {
        let cause = "the model was not trained on sets or documents, so its items have no members";
        (self.source()?.sets.as_deref()).ok_or_else(|| Error::data(cause))
    }

    /// [`Self::sets`], or `None` if the model has none or lacks its source file.
    pub(crate) fn sets_at_hand(&self) -> Result<Option<&Sets>> {
        if !self.has_members() {
            return Ok(None);
        }
        Ok((self.source_or_record()?.ok()).and_then(|data| data.sets.as_deref()))
    }

    /// The members in a place of `row`, those that are nearest to any of `points` first. There are none
    /// without the source.
    pub(crate) fn members_near(
        &self,
        row: usize,
        place: u16,
        points: &[[f32; 2]],
    ) -> Result<Vec<Member<'_>>> {
        let Some(sets) = self.sets_at_hand()? else {
            return Ok(Vec::new());
        };
        let corpus = self.corpus_at_hand()?;
        let member = |member: usize| Member {
            row: sets.rows[member],
            label: &sets.members.labels()[member],
            passage: corpus.map(|corpus| corpus.passages[member].trim()),
        };
        Ok(sets
            .in_place(row, place, points)
            .into_iter()
            .map(member)
            .collect())
    }

    /// [`Self::members_near`] the middle of their place.
    pub(crate) fn members_in(&self, row: usize, place: u16) -> Result<Vec<Member<'_>>> {
        if !self.has_members() {
            return Ok(Vec::new());
        }
        let middle = Vec::from_iter(self.centres(&self.places(), row).nth(place.into()));
        self.members_near(row, place, &middle)
    }
}
