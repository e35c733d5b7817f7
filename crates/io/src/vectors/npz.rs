//! A sparse matrix as SciPy's `save_npz` writes it, whose rows are vectors.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::Vectors;
use crate::error::{Error, Result};
use crate::source::Source;
use crate::{ReadOptions, limits, npy};

pub(super) fn read(mut source: Source, options: &ReadOptions) -> Result<Vectors> {
    let damaged =
        |complaint: &dyn ToString| Error::damaged("sparse matrix's", complaint.to_string());
    let whole = Cursor::new(source.hold("sparse matrix")?);
    let mut archive = ZipArchive::new(whole).map_err(|error| damaged(&error))?;
    let is_compressed = archive.index_for_name("indptr.npy").is_some();
    let mut member = |name: &str| -> Result<Vec<u8>> {
        let member = archive.by_name(&format!("{name}.npy"));
        let mut member = member
            .map_err(|error| damaged(&error))?
            .take(source.most_expanded());
        let mut bytes = Vec::new();
        member.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let format = member("format")?;
    if !["csr", "csc", "coo"]
        .iter()
        .any(|it| format.ends_with(it.as_bytes()))
    {
        let cause = "the sparse matrix is in another layout than CSR, CSC or COO";
        return Err(Error::new(cause).remedy("save its tocsr()"));
    }
    let mut array = |name| {
        let bytes = &mut &member(name)?[..];
        npy::Header::read(bytes)?.values(bytes)
    };
    let (shape, values) = (array("shape")?, array("data")?);
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    if is_compressed {
        for (row, &end) in array("indptr")?.iter().skip(1).enumerate() {
            rows.resize((end as usize).clamp(rows.len(), values.len()), row as f64);
        }
        columns = array("indices")?;
        if format.ends_with(b"csc") {
            (rows, columns) = (columns, rows);
        }
    } else {
        rows.extend(array("row")?);
        columns.extend(array("col")?);
    }
    let (&[height, width], true) = (&shape[..], [rows.len(), columns.len()] == [values.len(); 2])
    else {
        return Err(damaged(&"its arrays do not fit together"));
    };
    let items = if options.transpose { width } else { height };
    limits::check_declared_nodes(items as u64, values.len() as u64, 1)?;
    let entry = |at: usize| (rows[at] as u32, columns[at] as u32, values[at] as f32);
    let (shape, entries) = (
        [height, width].map(|it| it as usize),
        (0..values.len()).map(entry),
    );
    Ok(
        Vectors::from_sparse(shape, entries.collect(), 0, options)?
            .described("SciPy", source.notes),
    )
}
