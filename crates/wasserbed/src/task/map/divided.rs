//! A map whose items come already divided into parts, as words are into their uses.
//!
//! Only a core of the first items is laid out, since rare words would crowd it and mislead it. Every
//! item, and every part, then takes its seats among those of the core, mostly in one place.

use rayon::prelude::*;

use super::choose::{Choosers, Claim, ITEMS_AT_ONCE, Wishes};
use super::{MapParams, Ranked, Start, sites};
use crate::Result;
use crate::train::Setup;

/// An item's parts follow each other, and have all of its points between them.
pub(crate) struct Part {
    pub item: usize,
    pub points: usize,
}

impl Start {
    /// `ranked` has a list for every item, and `of_parts` one for every part. They hold only the first
    /// `core` items. Also gives, for each part, the first one of its item that is in the same place.
    pub fn of_parts(
        ranked: Ranked,
        core: usize,
        parts: &[Part],
        of_parts: &Ranked,
        map: MapParams,
        setup: &Setup,
    ) -> Result<(Self, Vec<usize>)> {
        let (size, run) = (map.geometry.points, setup.run);
        let seats = sites::seat(
            &ranked.first(core),
            |_| size,
            map.spread,
            setup.options.seed,
            run,
        )?;
        let choosers = Choosers::new(&seats);
        let wishes = Wishes::new(map.spread, &ranked, &seats).gathered();
        let claim = |item: usize, points, nearest: &[u32]| Claim {
            item: (item < core).then_some(item),
            points,
            wanted: wishes.of(nearest
                .iter()
                .copied()
                .filter(|&other| other as usize != item)),
            overlooked: None,
        };
        let mut taken = run.collect("placing items", (ranked.len(), ITEMS_AT_ONCE), |items| {
            let unspread = |item: usize| match item < core {
                true => seats.of(item).to_vec(),
                false => vec![ranked.of(item)[0]; size],
            };
            let claims =
                (items.clone().into_par_iter()).map(|item| claim(item, size, ranked.of(item)));
            match map.spread {
                0.0 => items.map(unspread).collect(),
                _ => choosers.choose(claims, &wishes, &seats),
            }
        })?;
        let chosen = run.collect("placing uses", (parts.len(), ITEMS_AT_ONCE), |some| {
            let claim = |at: usize| claim(parts[at].item, parts[at].points, of_parts.of(at));
            choosers.choose(some.into_par_iter().map(claim), &wishes, &seats)
        })?;
        let mut places = Vec::with_capacity(parts.len());
        for own in parts.chunk_by(|a, b| a.item == b.item) {
            let (first, chosen) = (places.len(), &chosen[places.len()..][..own.len()]);
            for (at, sites) in chosen.iter().enumerate() {
                let is_with =
                    |&other: &usize| wishes.is_one_place(&seats, sites[0], chosen[other][0]);
                places.push(
                    (0..at)
                        .find(is_with)
                        .map_or(at, |other| places[first + other]),
                );
            }
            taken[own[0].item] = chosen.concat();
        }
        Ok((
            Self::seated(&ranked, |item| &taken[item], &seats, map, setup)?,
            places,
        ))
    }
}
