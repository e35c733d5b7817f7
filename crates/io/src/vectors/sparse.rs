//! A Matrix Market file whose rows are vectors.

use std::collections::HashMap;

use super::Vectors;
use crate::error::{Error, Result, quoted};
use crate::matrix_market::Header;
use crate::source::Text;
use crate::{ReadOptions, limits};

const AS_GENERAL: &str = "remove it, or write \"general\" in the first line";

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Vectors> {
    let header = Header::read(&mut text)?;
    let refuse = |cause: &str| Err(Error::at(header.line, cause));
    let (is_triangle, is_skew) = (header.is_triangle(), header.is_skew());
    if header.says("complex") {
        return refuse("complex numbers cannot be in vectors");
    } else if is_triangle {
        header.check_square()?;
    }
    let items = if options.transpose {
        header.columns
    } else {
        header.rows
    };
    limits::check_declared_nodes(items, header.entries, header.line)?;
    if ![header.rows, header.columns]
        .iter()
        .all(|size| (1..=u32::MAX.into()).contains(size))
    {
        return refuse("vectors need at least one row, and from 1 to 4294967295 columns");
    }

    // The line of each entry that is listed above the diagonal, by its mirrored place.
    let mut above = HashMap::new();
    let (mut entries, has_values) = (Vec::new(), header.has_values());
    header.read_entries(&mut text, |entry| {
        let (line, row, column) = (entry.line, entry.row as u32, entry.column as u32);
        if !entry.imaginary.is_empty() {
            let cause = "the entry has more than one value";
            return Err(Error::at(line, cause).remedy("correct or remove it"));
        }
        let value = match entry.value {
            "" if !has_values => 1.0,
            cell => finite(cell, line)?,
        };
        if value == 0.0 {
            return Ok(());
        }
        entries.push((row, column, value));
        if is_triangle && row != column {
            // The format asks for the lower triangle, but some programs write the upper one.
            if row < column {
                above.insert((column, row), line);
            }
            entries.push((column, row, if is_skew { -value } else { value }));
        } else if is_skew {
            let cause = "a skew-symmetric matrix has only zeros on its diagonal";
            return Err(Error::at(line, cause).remedy(AS_GENERAL));
        }
        Ok(())
    })?;
    // Each entry off the diagonal is followed by its mirror image.
    let listed = entries.iter().filter(|entry| entry.0 != entry.1).step_by(2);
    let repeated = listed.filter_map(|&(row, column, _)| above.get(&(row, column)));
    if let Some(&line) = repeated.min() {
        let cause = "a symmetric matrix lists one triangle, and this entry is in both";
        return Err(Error::at(line, cause).remedy(AS_GENERAL));
    }
    let shape = [header.rows, header.columns].map(|size| size as usize);
    Ok(Vectors::from_sparse(shape, entries, 1, options)?.described("Matrix Market", text.notes()))
}

fn finite(cell: &str, line: u64) -> Result<f32> {
    // Fortran writes a double's exponent with D.
    let value = (cell.parse()).or_else(|_| cell.replace(['D', 'd'], "e").parse());
    let value = value.ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| {
        let cause = format!("{} is not a finite 32-bit number", quoted(cell));
        Error::at(line, cause).remedy("correct or remove it")
    })
}
