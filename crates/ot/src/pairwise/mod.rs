//! The distances of all pairs of clouds of any sizes. A task is a block of rows against one column.

mod block;

use std::ops::Range;
use std::sync::Mutex;

use crate::{Cloud, Error, Real, Request, Shape, parallel, stop};
use block::{Block, Found};

/// The most numbers in a block's points, and in their costs to a cloud, unless it is one cloud.
const BLOCK_NUMBERS: usize = 1 << 21;
const BLOCK_CLOUDS: usize = 256;
/// Enough tasks to keep many threads busy.
const LEAST_TASKS: usize = 64;

/// The distance of each of `clouds` to each of `others`, `[clouds, others]`, or without `others` to
/// each other, for which a symmetric pair is solved once. It gives no gradients and no plans.
///
/// It fails if a pair does not converge, unless the request fixes the iterations.
///
/// ```
/// use wasserbed_ot::{Cloud, Request, pairwise};
///
/// let clouds = [Cloud::new(&[0.0, 0.0, 6.0, 8.0], 2), Cloud::new(&[3.0, 4.0], 2)];
/// assert_eq!(pairwise(&clouds, None, &Request::default())?, [0.0, 5.0, 5.0, 0.0]);
/// # Ok::<(), wasserbed_ot::Error>(())
/// ```
pub fn pairwise<'a, T: Real>(
    clouds: &[Cloud<'a, T>],
    others: Option<&[Cloud<T>]>,
    request: &Request,
) -> Result<Vec<T>, Error> {
    let columns = others.unwrap_or(clouds);
    let Some(largest) = check(clouds, others, request)? else {
        return Ok(Vec::new());
    };
    let is_alike = |clouds: &[Cloud<T>]| {
        let form = |cloud: &Cloud<T>| (cloud.size(), cloud.masses.is_some());
        clouds.iter().all(|cloud| form(cloud) == form(&clouds[0]))
    };
    let is_weighted = clouds[0].masses.or(columns[0].masses).is_some();
    let in_lanes = is_alike(clouds)
        && is_alike(columns)
        && clouds[0]
            .against(columns[0])
            .suits_lanes::<T>(is_weighted, request);
    // Fixed steps treat rows and columns differently.
    let is_symmetric = others.is_none() && request.settings.iterations.is_none();
    let own = |clouds| own_costs(clouds, request);
    let (own_rows, own_others) = (own(clouds), others.map(own));
    let own_columns = own_others.as_ref().unwrap_or(&own_rows);

    let mut distances = vec![T::default(); clouds.len() * columns.len()];
    let answer = Mutex::new((&mut distances, None));
    let work = |kept: &mut Option<(usize, Block<'a, T>)>,
                (rows, column): (&Range<usize>, usize)| {
        kept.take_if(|(start, _)| *start != rows.start);
        let new = || {
            (
                rows.start,
                Block::new(&clouds[rows.clone()], in_lanes, request),
            )
        };
        let end = if is_symmetric {
            rows.end.min(column + 1)
        } else {
            rows.end
        };
        let block = &kept.get_or_insert_with(new).1;
        let found = block.solve(end - rows.start, columns[column], request);
        let (distances, failed) = &mut *answer.lock().expect("no task panics");
        for (row, mut found) in (rows.start..).zip(found) {
            if request.debias {
                found = found.debiased(own_rows[row], own_columns[column]);
            }
            let is_finite = T::holds(found.value);
            let is_sound = match is_finite {
                true => found.converged || request.settings.iterations.is_some(),
                false => request.propagate_nan,
            };
            if !is_sound {
                let pair = (row, column, is_finite);
                *failed = Some(failed.map_or(pair, |earlier| pair.min(earlier)));
            }
            distances[row * columns.len() + column] = T::narrow(found.value);
            if is_symmetric {
                distances[column * columns.len() + row] = T::narrow(found.value);
            }
        }
    };
    let blocks = blocks(clouds, columns.len(), largest);
    // The columns before a block have no pair in the upper triangle.
    let met = |rows: &Range<usize>| (if is_symmetric { rows.start } else { 0 })..columns.len();
    let mut tasks = (blocks.iter()).flat_map(|rows| met(rows).map(move |column| (rows, column)));
    let count = blocks.iter().map(|rows| met(rows).len()).sum();
    let tasks = (0..count).map(|_| tasks.next().expect("the tasks were counted"));
    parallel::for_each(tasks, request.threads, || None, work);

    let problem = match answer.into_inner().expect("no task panics").1 {
        None => return Ok(distances),
        Some((i, j, true)) => format!("{i} and {j} did not converge; raise reg, or leave it out"),
        Some((i, j, false)) => format!(
            "{i} and {j} are too far apart: their cost overflows; scale the points down or lower p"
        ),
    };
    Err(Error::new("clouds", problem))
}

/// The most points with mass on each side, unless there are no pairs.
fn check<T: Real>(
    clouds: &[Cloud<T>],
    others: Option<&[Cloud<T>]>,
    request: &Request,
) -> Result<Option<Shape>, Error> {
    request.validate()?;
    if !request.is_bare() {
        let argument = if request.plan { "plan" } else { "gradient" };
        let problem = "is not given for all pairs; use transport on the pairs that need it";
        return Err(Error::new(argument, problem));
    }
    let sides = [
        (["clouds", "masses"], clouds),
        (["others", "other_masses"], others.unwrap_or_default()),
    ];
    let dim = clouds
        .iter()
        .chain(sides[1].1)
        .next()
        .map_or(0, |it| it.dim);
    for (names, clouds) in sides {
        for (number, cloud) in clouds.iter().enumerate() {
            // Points that all the clouds share, such as a vocabulary, are looked at once.
            let is_shared = number > 0 && std::ptr::eq(cloud.points, clouds[0].points);
            let mut request = *request;
            request.propagate_nan |= is_shared;
            cloud.check(names, number, dim, &request)?;
        }
    }
    let largest = |clouds: &[Cloud<T>]| clouds.iter().map(Cloud::support).max();
    let Some((left, right)) = largest(clouds).zip(largest(others.unwrap_or(clouds))) else {
        return Ok(None);
    };
    let shape = Shape { left, right, dim };
    shape.validate().map_err(|_| {
        let most = Shape::MOST_ENTRIES;
        let problem = format!(
            "are too large: {left} and {right} points of {dim} coordinates need a matrix of more \
             than {most} entries; use fewer points"
        );
        Error::new("clouds", problem)
    })?;
    Ok(Some(shape))
}

/// `OT` of each cloud against itself, if the divergence needs it.
fn own_costs<T: Real>(clouds: &[Cloud<T>], request: &Request) -> Vec<Found> {
    let mut own = vec![Found::UNDEFINED; if request.debias { clouds.len() } else { 0 }];
    let work = |(): &mut (), (own, &cloud): (&mut Found, &Cloud<T>)| {
        let found = Block::new(&[cloud], false, request).solve(1, cloud, request);
        *own = *found.first().unwrap_or(own);
    };
    let solve = || parallel::for_each(own.iter_mut().zip(clouds), request.threads, || (), work);
    stop::uncounted(solve);
    own
}

fn blocks<T: Real>(clouds: &[Cloud<T>], columns: usize, largest: Shape) -> Vec<Range<usize>> {
    let most_points = BLOCK_NUMBERS / largest.right.max(largest.dim);
    let most_clouds = (clouds.len() * columns / LEAST_TASKS).clamp(1, BLOCK_CLOUDS);
    let (mut blocks, mut points) = (Vec::<Range<usize>>::new(), 0);
    for (at, cloud) in clouds.iter().enumerate() {
        let size = cloud.support();
        points += size;
        match blocks.last_mut() {
            Some(block) if points <= most_points && block.len() < most_clouds => block.end += 1,
            _ => {
                blocks.push(at..at + 1);
                points = size;
            }
        }
    }
    blocks
}
