//! A sparse matrix laid out for products with a dense one. Its columns are cut into tiles, so that
//! the dense rows that one tile reads at random stay in a core's own cache.

use std::ops::Range;

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::sparse::{Entry, SparseMatrix, group_by_row};

/// Dense columns multiplied in one pass; their sums stay in registers.
const PANEL: usize = 64;
/// With [`PANEL`], this makes 512 KiB of dense rows.
const TILE_COLUMNS: usize = 2048;
const ROWS_PER_TASK: usize = 256;

#[derive(Clone)]
#[repr(align(64))]
struct PanelRow([f32; PANEL]);

pub(crate) struct Tiled {
    rows: usize,
    tiles: Vec<Tile>,
}

/// Row `r` is `entries[starts[r]..starts[r + 1]]`, with columns counted from the tile's first.
struct Tile {
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Tiled {
    /// These rows of the matrix.
    pub(crate) fn new(matrix: &SparseMatrix, rows: Range<usize>) -> Self {
        let firsts = (0..matrix.columns).into_par_iter().step_by(TILE_COLUMNS);
        let rows = &matrix.rows[rows];
        let tile = |first: usize| {
            let items = rows.iter().enumerate().flat_map(|(row, entries)| {
                within(entries, first..first + TILE_COLUMNS).map(move |entry| (row, entry))
            });
            Tile::new(rows.len(), items)
        };
        Self {
            rows: rows.len(),
            tiles: firsts.map(tile).collect(),
        }
    }

    /// These columns of the matrix, as rows.
    pub(crate) fn transposed(matrix: &SparseMatrix, columns: Range<usize>) -> Self {
        let tile = |rows: &[Vec<Entry>]| {
            let items = (0..).zip(rows).flat_map(|(row, entries)| {
                let swap = move |(column, value)| (column as usize, (row, value));
                within(entries, columns.clone()).map(swap)
            });
            Tile::new(columns.len(), items)
        };
        Self {
            rows: columns.len(),
            tiles: matrix.rows.par_chunks(TILE_COLUMNS).map(tile).collect(),
        }
    }

    /// `self · dense`.
    pub(crate) fn times(&self, dense: ArrayView2<f32>) -> Array2<f32> {
        let mut out = Array2::zeros((self.rows, dense.ncols()));
        let mut sums = vec![PanelRow([0.0; PANEL]); self.rows];
        let mut panel = vec![PanelRow([0.0; PANEL]); dense.nrows()];
        let outs = out.axis_chunks_iter_mut(Axis(1), PANEL);
        for (dense, mut out) in dense.axis_chunks_iter(Axis(1), PANEL).zip(outs) {
            let width = dense.ncols();
            panel.par_iter_mut().enumerate().for_each(|(row, copy)| {
                ndarray::aview_mut1(&mut copy.0[..width]).assign(&dense.row(row));
            });
            for (tile, panel) in self.tiles.iter().zip(panel.chunks(TILE_COLUMNS)) {
                let tasks = sums.par_chunks_mut(ROWS_PER_TASK).enumerate();
                tasks.for_each(|(task, sums)| {
                    let starts = &tile.starts[task * ROWS_PER_TASK..];
                    add_products(starts, &tile.entries, panel, sums);
                });
            }
            for (mut out, sum) in out.rows_mut().into_iter().zip(&mut sums) {
                out.assign(&ndarray::aview1(&sum.0).slice(s![..width]));
                sum.0.fill(0.0);
            }
        }
        out
    }
}

impl Tile {
    fn new(rows: usize, items: impl Iterator<Item = (usize, Entry)> + Clone) -> Self {
        let (starts, entries) = group_by_row(rows, items);
        let starts = starts.iter().map(|&start| start as u32).collect();
        Self { starts, entries }
    }
}

/// A row's entries in some columns, which are counted from the first of those.
fn within(entries: &[Entry], columns: Range<usize>) -> impl Iterator<Item = Entry> + Clone {
    let from = |column| entries.partition_point(|entry| (entry.0 as usize) < column);
    let entries = entries[from(columns.start)..from(columns.end)].iter();
    entries.map(move |&(column, value)| (column - columns.start as u32, value))
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_products(starts: &[u32], entries: &[Entry], panel: &[PanelRow], sums: &mut [PanelRow]) {
    for (bounds, row) in starts.windows(2).zip(sums) {
        if bounds[0] == bounds[1] {
            continue;
        }
        let mut sum = row.0;
        for &(column, value) in &entries[bounds[0] as usize..bounds[1] as usize] {
            for (sum, x) in sum.iter_mut().zip(&panel[column as usize].0) {
                *sum += value * x;
            }
        }
        row.0 = sum;
    }
}
