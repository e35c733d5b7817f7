//! The one sheet of an Excel workbook that holds data.

mod markup;

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::Row;
use super::number::is_spreadsheet_error;
use super::records::{Records, guarded};
use super::spelling::{Float, Moment};
use crate::error::{Error, Result, detail, quoted};
use crate::notes::Notes;
use crate::source::Source;
use crate::{ReadOptions, limits};
use markup::Markup;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A sheet's rows, without what is hidden and the columns that are empty throughout.
#[derive(Default)]
pub(super) struct SheetRows {
    /// The cells that hold something. calamine's own ranges would hold all those between them too.
    texts: Row,
    /// The row and the column of each, from 0, and its place in `texts`.
    places: Vec<(u32, u32, usize)>,
    /// The row and the column of each formula that has no value, and whether it has a 0 instead.
    formulas: Vec<(u32, u32, bool)>,
    has_results: bool,
    markup: Markup,
    columns: Vec<u32>,
    cells_given: usize,
    next_row: u32,
    notes: Notes,
}

impl SheetRows {
    pub fn open(mut source: Source, options: &ReadOptions) -> Result<Self> {
        let bytes = source.hold("workbook")?;
        let most = source.most_expanded().min(limits::WHOLE_BYTES as u64);
        let (name, mut sheet) = guarded(damaged, || {
            check_expansion(&bytes, most)?;
            let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
            let name = choose_sheet(&mut workbook)?;
            let mut sheet = Self::read(&mut workbook, &name, most, usize::MAX)?;
            let merged = workbook.merge_cells_by_sheet_name(&name);
            sheet.fill_down(merged.map_err(damaged)?);
            sheet.markup = Markup::read(&bytes, &name)?;
            Ok((name, sheet))
        })?;
        let skipped = options.skip_rows.unwrap_or(0);
        sheet.places.retain(|place| place.0 as usize >= skipped);
        sheet.notes = source.notes;
        sheet.drop_hidden();
        sheet.check_formulas(skipped)?;
        let columns = BTreeSet::from_iter(sheet.places.iter().map(|place| place.1));
        let rows = sheet.places.chunk_by(|a, b| a.0 == b.0).count();
        if (rows as u64).saturating_mul(columns.len() as u64) > most {
            return Err(too_large(most));
        }
        sheet.columns = columns.into_iter().collect();
        (sheet.notes).add(format!("sheet {} of a workbook", quoted(&name)));
        Ok(sheet)
    }

    /// Reads up to `cells` of those that hold something.
    fn read(workbook: &mut Workbook, name: &str, most_bytes: u64, cells: usize) -> Result<Self> {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let (mut sheet, mut bytes) = (Self::default(), 0);
        while sheet.places.len() < cells
            && let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)?
        {
            crate::stop::check_at(sheet.places.len() as u64)?;
            let (row, column) = cell.pos;
            match (&cell.formula, &cell.value) {
                (None, _) => {}
                (_, DataRef::Empty) => sheet.formulas.push((row, column, false)),
                (_, DataRef::Float(0.0)) => sheet.formulas.push((row, column, true)),
                _ => sheet.has_results = true,
            }
            push_cell(&cell.value, &mut sheet.texts);
            let at = sheet.texts.len().saturating_sub(1);
            if sheet.texts.len() > sheet.places.len() {
                sheet.places.push((row, column, at));
                bytes += sheet.texts.cell(at).len() as u64;
            }
            if bytes > most_bytes {
                return Err(too_large(most_bytes));
            }
        }
        sheet.places.sort_unstable();
        Ok(sheet)
    }

    fn drop_hidden(&mut self) {
        let (mut rows, mut columns) = (BTreeSet::new(), BTreeSet::new());
        self.places.retain(|&(row, column, _)| {
            rows.extend(self.markup.hidden_rows.get(&row));
            columns.extend(self.markup.hidden_columns.get(&column));
            !self.markup.hides(row, column)
        });
        for (hidden, noun) in [(rows, "hidden row"), (columns, "hidden column")] {
            self.notes
                .warn_of(BTreeSet::<u32>::len(&hidden) as u64, noun, "not read");
        }
    }

    /// openpyxl stores no value for a formula, and XlsxWriter stores 0 for every one.
    fn check_formulas(&self, skipped: usize) -> Result<()> {
        let mut unsolved = self.formulas.iter().filter(|&&(row, column, is_zero)| {
            (!is_zero || (self.markup.is_stale && !self.has_results))
                && row as usize >= skipped
                && !self.markup.hides(row, column)
        });
        let Some(&(row, column, _)) = unsolved.next() else {
            return Ok(());
        };
        let cause = format!("column {} has a formula with no stored value", column + 1);
        let remedy = "open the workbook in a spreadsheet and save it, or hide that column";
        Err(Error::at(u64::from(row) + 1, cause)
            .in_rows()
            .remedy(remedy))
    }

    /// Gives a cell that is merged over several rows to each of them, as pandas' groups need.
    fn fill_down(&mut self, mut merged: Vec<Dimensions>) {
        let mut rows: Vec<_> = self.places.iter().map(|place| place.0).collect();
        rows.dedup();
        merged.retain(|area| area.start.1 == area.end.1);
        let find = |places: &[(u32, u32, usize)], cell| {
            let found = places.binary_search_by_key(&cell, |place| (place.0, place.1));
            found.ok().map(|index| places[index].2)
        };
        let copies = merged.iter().filter_map(|area| {
            let text = find(&self.places, area.start)?;
            let below = &rows[rows.partition_point(|&row| row <= area.start.0)..];
            let covered = below.iter().take_while(|&&row| row <= area.end.0);
            Some(covered.map(move |&row| (row, area.start.1, text)))
        });
        // Damaged areas may overlap without end.
        let copies = copies.flatten().take(16 * self.places.len());
        let copies: Vec<_> = copies
            .filter(|copy| find(&self.places, (copy.0, copy.1)).is_none())
            .collect();
        self.places.extend(copies);
        self.places.sort_unstable();
    }
}

impl Records for SheetRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        let rest = &self.places[self.cells_given..];
        let Some(&(number, ..)) = rest.first() else {
            return Ok(false);
        };
        row.clear();
        row.line = u64::from(number) + 1;
        // One blank row stands for a gap of any height, which may part a title from the table.
        let mut gap = std::mem::replace(&mut self.next_row, number)..number;
        if gap.any(|row| !self.markup.hidden_rows.contains(&row)) {
            return Ok(true);
        }
        let cells = &rest[..rest.partition_point(|place| place.0 == number)];
        for column in &self.columns {
            let found = cells.binary_search_by_key(column, |place| place.1);
            row.push(found.map_or("", |index| self.texts.cell(cells[index].2)));
        }
        self.cells_given += cells.len();
        self.next_row = number.saturating_add(1);
        Ok(true)
    }

    fn has_names(&self) -> bool {
        false
    }

    fn counts_rows(&self) -> bool {
        true
    }

    fn notes(&self) -> Notes {
        self.notes.clone()
    }
}

/// Adds `value` to `texts`, unless it is empty.
fn push_cell(value: &DataRef, texts: &mut Row) {
    let text = match value {
        DataRef::Empty => "",
        DataRef::SharedString(text) => text,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::Int(number) => return texts.push(number),
        DataRef::Float(number) => return texts.push(Float(*number)),
        DataRef::Bool(yes) => return texts.push(yes),
        DataRef::Error(error) if is_spreadsheet_error(&error.to_string()) => {
            return texts.push(error);
        }
        DataRef::Error(_) => "#N/A",
        DataRef::DateTime(time) => {
            return match time.as_datetime().filter(|_| time.is_datetime()) {
                Some(moment) if time.as_f64() < 1.0 => texts.push(moment.time()),
                Some(moment) => texts.push(Moment(moment)),
                None => texts.push(Float(time.as_f64())),
            };
        }
    };
    if !text.trim().is_empty() {
        texts.push(text.trim());
    }
}

fn choose_sheet(workbook: &mut Workbook) -> Result<String> {
    let mut names = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if (sheet.typ, sheet.visible) == (SheetType::WorkSheet, SheetVisible::Visible)
            && !(SheetRows::read(workbook, &sheet.name, u64::MAX, 1)?.places).is_empty()
        {
            names.push(sheet.name);
        }
    }
    if names.len() > 1 {
        let shown: Vec<_> = names.iter().take(12).map(|name| quoted(name)).collect();
        let (number, shown) = (names.len(), shown.join(", "));
        let cause = format!("the workbook has {number} sheets with data: {shown}");
        return Err(Error::new(cause).remedy("hide the others, or save one of them alone"));
    }
    (names.pop()).ok_or_else(|| Error::new("the workbook's visible sheets are empty"))
}

/// calamine holds all of a workbook's strings, and sets no limit.
fn check_expansion(bytes: &[u8], most: u64) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = most;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(|| too_large(most))?;
    }
    Ok(())
}

fn too_large(most: u64) -> Error {
    let cause = format!("the workbook expands past its limit of {} MiB", most >> 20);
    Error::new(cause).remedy("save the sheet as CSV")
}

fn damaged(complaint: impl ToString) -> Error {
    Error::new(format!(
        "it is a damaged workbook, or a binary document other than .xlsx ({})",
        detail(complaint)
    ))
    .remedy("save it again, as .xlsx, CSV or plain text")
}
