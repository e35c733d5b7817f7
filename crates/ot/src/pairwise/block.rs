//! Many clouds against one.

use foldhash::{HashMap, HashMapExt};

use crate::real::narrowed;
use crate::reference::coupling::Coupling;
use crate::reference::measure::Measure;
use crate::reference::{self, cost};
use crate::{Batch, Cloud, Real, Request, Shape, stop, transport};

/// A pair's distance or, for the divergence, its `OT`.
#[derive(Clone, Copy)]
pub struct Found {
    pub value: f64,
    pub converged: bool,
}

impl Found {
    pub const UNDEFINED: Self = Self {
        value: f64::NAN,
        converged: false,
    };

    /// The divergence, given each cloud's `OT` against itself.
    pub fn debiased(self, x: Self, y: Self) -> Self {
        let value = self.value - (x.value + y.value) / 2.0;
        // Equal clouds are exactly 0 apart, as those who take a matrix of distances require.
        let is_rounding = value.abs() < 1e-12 * self.value;
        Self {
            value: if is_rounding { 0.0 } else { value },
            converged: self.converged && x.converged && y.converged,
        }
    }
}

/// Some clouds, ready to be compared with many.
pub enum Block<'a, T> {
    /// Clouds of one size, side by side, for the `f32` lanes.
    Table {
        size: usize,
        points: Vec<T>,
        masses: Vec<T>,
    },
    Shared(Box<Shared<'a, T>>),
}

/// Clouds over one list of points, so that words or pixels that many share are measured once.
pub struct Shared<'a, T> {
    /// The distinct points, in the order of their first use.
    points: Vec<&'a [T]>,
    rows: cost::Rows,
    /// Each cloud, with its places in that list; none if it is not finite.
    clouds: Vec<(Measure<'a, T>, Vec<u32>)>,
}

impl<'a, T: Real> Block<'a, T> {
    pub fn new(clouds: &[Cloud<'a, T>], in_lanes: bool, request: &Request) -> Self {
        if !in_lanes {
            return Self::Shared(Box::new(Shared::new(clouds, request)));
        }
        let masses = clouds.iter().filter_map(|cloud| cloud.masses);
        Self::Table {
            size: clouds[0].size(),
            points: clouds.iter().flat_map(|it| it.points).copied().collect(),
            masses: masses.flat_map(narrowed::<T>).collect(),
        }
    }

    /// Solves each of the first `count` clouds against `y`. A stop leaves some out.
    pub fn solve(&self, count: usize, y: Cloud<T>, request: &Request) -> Vec<Found> {
        match self {
            Self::Shared(shared) => shared.solve(count, y, request),
            Self::Table {
                size,
                points,
                masses,
            } => {
                let (left, right, dim) = (*size, y.size(), y.dim);
                let shape = Shape { left, right, dim };
                let mut batch = Batch::new(shape, &points[..count * left * dim], y.points);
                let b = y.masses.map(narrowed);
                (batch.a, batch.b) = (masses.get(..count * left), b.as_deref());
                let mut request = *request;
                (request.threads, request.propagate_nan) = (Some(1), true);
                let found = stop::uncounted(|| transport(batch, &request));
                let found = found.expect("the clouds were checked");
                let both = found.distance.into_iter().map(T::into).zip(found.converged);
                Vec::from_iter(both.map(|(value, converged)| Found { value, converged }))
            }
        }
    }
}

impl<'a, T: Real> Shared<'a, T> {
    fn new(clouds: &[Cloud<'a, T>], request: &Request) -> Self {
        let (mut points, mut places) = (Vec::new(), HashMap::<&[u8], u32>::new());
        let mut place = |point: &'a [T]| {
            *places
                .entry(bytemuck::cast_slice(point))
                .or_insert_with(|| {
                    points.push(point);
                    points.len() as u32 - 1
                })
        };
        let list = |cloud: &Cloud<'a, T>| {
            let measure = cloud.measure();
            let own = Some(measure.points()).filter(|points| cost::is_usable(points));
            (measure, own.into_iter().flatten().map(&mut place).collect())
        };
        let clouds = clouds.iter().map(list).collect();
        let rows = cost::Rows::new(
            &request.settings,
            &points,
            reference::is_rough::<T>(request),
        );
        Self {
            points,
            rows,
            clouds,
        }
    }

    fn solve(&self, count: usize, y: Cloud<T>, request: &Request) -> Vec<Found> {
        let (settings, is_rough) = (&request.settings, reference::is_rough::<T>(request));
        let (clouds, y) = (&self.clouds[..count], y.measure());
        let (own, width) = (y.points(), y.places.len());
        let used = clouds.iter().flat_map(|(_, rows)| rows).max();
        let Some(&last) = used.filter(|_| cost::is_usable(&own)) else {
            return vec![Found::UNDEFINED; count];
        };
        let table = self.rows.costs(&self.points[..=last as usize], &own);
        let solve = |(x, rows): &(Measure<T>, Vec<u32>)| {
            let mut costs = Vec::with_capacity(rows.len() * width);
            for &row in rows {
                costs.extend_from_slice(&table[row as usize * width..][..width]);
            }
            let kind = reference::kind(request, || x.is_same(&y));
            let coupling = Coupling::new(settings, costs, [&x.masses, &y.masses], kind, is_rough);
            coupling.map_or(Found::UNDEFINED, |coupling| Found {
                value: match request.debias {
                    true => coupling.objective(),
                    false => cost::root(coupling.total_cost(), settings.p),
                },
                converged: coupling.converged(),
            })
        };
        let going = clouds.iter().take_while(|_| !stop::requested());
        going.map(solve).collect()
    }
}
