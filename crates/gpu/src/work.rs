//! Keeps submissions short, because a system resets a device that stays busy: Windows after two
//! seconds. Work is estimated in multiply-adds, not timed. It is cut between workgroups, which
//! share nothing, so the cuts change no result.

use std::ops::Range;

use crate::AdapterKind;

/// The work of reading or writing one number of a buffer.
pub const MOVE: usize = 32;
/// The most dispatches in a submission.
pub const MOST_DISPATCHES: usize = 512;
/// The most workgroups in a dispatch that every adapter allows.
const MOST_GROUPS: usize = 65535;

/// The most work in a submission: a fifth of a second at 20 billion multiply-adds a second, or on a
/// card at four times that.
pub fn most_for(kind: AdapterKind) -> u64 {
    match kind {
        AdapterKind::Discrete => 1 << 34,
        _ => 1 << 32,
    }
}

/// The size of a stage.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub groups: usize,
    /// The work of one workgroup.
    pub each: u64,
}

/// One dispatch: some workgroups of the stage with this number.
#[derive(Debug)]
pub struct Piece {
    pub stage: usize,
    pub groups: Range<usize>,
}

/// Cuts stages into submissions of at most `most_work`, or of one workgroup, in order.
pub fn divide(loads: impl Iterator<Item = Load>, most_work: u64) -> Vec<Vec<Piece>> {
    let (mut submissions, mut work) = (Vec::<Vec<Piece>>::new(), 0);
    for (stage, Load { groups, each }) in loads.enumerate() {
        let longest = (most_work / each.max(1)).clamp(1, MOST_GROUPS as u64) as usize;
        for first in (0..groups).step_by(longest) {
            let groups = first..groups.min(first + longest);
            let added = groups.len() as u64 * each;
            let piece = Piece { stage, groups };
            match submissions.last_mut() {
                Some(open) if work + added <= most_work && open.len() < MOST_DISPATCHES => {
                    open.push(piece);
                    work += added;
                }
                _ => {
                    submissions.push(vec![piece]);
                    work = added;
                }
            }
        }
    }
    submissions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_workgroup_runs_once_in_order_and_within_the_bounds() {
        let sizes = [(200_000, 1), (0, 5), (1000, 777), (3, 900_000), (7, 0)];
        let sizes = sizes.into_iter().chain([(1, 1); 2 * MOST_DISPATCHES]);
        let loads: Vec<_> = sizes.map(|(groups, each)| Load { groups, each }).collect();
        for most_work in [1000, 100_000, 1 << 32] {
            let mut ran = Vec::new();
            for pieces in divide(loads.iter().copied(), most_work) {
                assert!((1..=MOST_DISPATCHES).contains(&pieces.len()));
                let before = ran.len();
                for Piece { stage, groups } in pieces {
                    assert!((1..=MOST_GROUPS).contains(&groups.len()));
                    ran.extend(groups.map(|group| (stage, group)));
                }
                let work = ran[before..].iter().map(|&(stage, _)| loads[stage].each);
                assert!(work.sum::<u64>() <= most_work || ran.len() == before + 1);
            }
            let all = (loads.iter().enumerate())
                .flat_map(|(stage, load)| (0..load.groups).map(move |group| (stage, group)));
            assert!(all.eq(ran));
        }
    }
}
