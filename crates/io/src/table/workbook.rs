//! The one sheet of an Excel workbook that holds data.

mod markup;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};

use calamine::{Data, DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::Row;
use super::number::{Float, is_spreadsheet_error};
use super::records::{Records, guarded};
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
    /// The place in `texts` of each, by its row and its column from 0.
    places: BTreeMap<(u32, u32), usize>,
    /// The row and the column of each formula that has no value, and whether it has a 0 instead.
    formulas: Vec<(u32, u32, bool)>,
    has_results: bool,
    markup: Markup,
    columns: BTreeSet<u32>,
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
            sheet.fill_down(workbook.merge_cells_by_sheet_name(&name).map_err(damaged)?);
            sheet.markup = Markup::read(&bytes, &name)?;
            Ok((name, sheet))
        })?;
        let skipped = options.skip_rows.unwrap_or(0);
        sheet.places.retain(|place, _| place.0 as usize >= skipped);
        (sheet.notes, sheet.next_row) = (source.notes, skipped.min(1 << 20) as u32);
        sheet.drop_hidden();
        sheet.check_formulas(skipped)?;
        sheet.columns = sheet.places.keys().map(|place| place.1).collect();
        if (sheet.rows().len() as u64).saturating_mul(sheet.columns.len() as u64) > most {
            return Err(too_large(most));
        }
        (sheet.notes).add(format!("sheet {} of a workbook", quoted(&name)));
        Ok(sheet)
    }

    fn rows(&self) -> BTreeSet<u32> {
        self.places.keys().map(|place| place.0).collect()
    }

    /// Reads up to `cells` of those that hold something.
    fn read(workbook: &mut Workbook, name: &str, most_bytes: u64, cells: usize) -> Result<Self> {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let mut sheet = Self::default();
        while sheet.places.len() < cells
            && let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)?
        {
            crate::stop::check_at(sheet.places.len() as u64)?;
            let (row @ ..=0xF_FFFF, column) = cell.pos else {
                return Err(damaged("a row is past the end of a sheet"));
            };
            match (&cell.formula, &cell.value) {
                (None, _) => {}
                (_, DataRef::Empty) => sheet.formulas.push((row, column, false)),
                (_, DataRef::Float(0.0)) => sheet.formulas.push((row, column, true)),
                _ => sheet.has_results = true,
            }
            let text = spelled(cell.value.into());
            if !text.trim().is_empty() {
                sheet.places.insert(cell.pos, sheet.texts.len());
                sheet.texts.push(text.trim());
            }
            if sheet.texts.bytes() as u64 > most_bytes {
                return Err(too_large(most_bytes));
            }
        }
        Ok(sheet)
    }

    fn drop_hidden(&mut self) {
        let (mut rows, mut columns) = (BTreeSet::<u32>::new(), BTreeSet::new());
        self.places.retain(|&(row, column), _| {
            rows.extend(self.markup.hidden_rows.get(&row));
            columns.extend(self.markup.hidden_columns.get(&column));
            !self.markup.hides(row, column)
        });
        for (hidden, noun) in [(rows, "hidden row"), (columns, "hidden column")] {
            self.notes.warn_of(hidden.len() as u64, noun, "not read");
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
        let error = Error::at(u64::from(row) + 1, cause);
        Err(error.in_rows().remedy(remedy))
    }

    /// Gives a cell that is merged over several rows to each of them, as pandas' groups need.
    fn fill_down(&mut self, merged: Vec<Dimensions>) {
        let rows = self.rows();
        let copies = merged.iter().filter_map(|&Dimensions { start, end }| {
            let &text = self.places.get(&start).filter(|_| start.1 == end.1)?;
            let covered = rows.range(start.0..).take_while(move |&&row| row <= end.0);
            Some(covered.map(move |&row| ((row, start.1), text)))
        });
        // Damaged areas may overlap without end.
        for (place, text) in Vec::from_iter(copies.flatten().take(16 * self.places.len())) {
            self.places.entry(place).or_insert(text);
        }
    }
}

impl Records for SheetRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        let Some(&(number, _)) = self.places.keys().next() else {
            return Ok(false);
        };
        row.clear();
        let is_shown = |row: &u32| !self.markup.hidden_rows.contains(row);
        let next = (self.next_row..number).find(is_shown).unwrap_or(number);
        (row.line, self.next_row) = (u64::from(next) + 1, next.saturating_add(1));
        for &column in self.columns.iter().filter(|_| next == number) {
            let found = self.places.remove(&(number, column));
            row.push(found.map_or("", |at| self.texts.cell(at)));
        }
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

fn spelled(value: Data) -> String {
    match value {
        Data::String(text) => text,
        Data::Float(number) => Float(number).to_string(),
        Data::Error(error) if !is_spreadsheet_error(&error.to_string()) => "#N/A".into(),
        Data::DateTime(time) => match time.as_datetime().filter(|_| time.is_datetime()) {
            Some(moment) if time.as_f64() < 1.0 => moment.time().to_string(),
            // Midnight is left out, since dates are often stored as times.
            Some(moment) => moment.to_string().trim_end_matches(" 00:00:00").into(),
            None => Float(time.as_f64()).to_string(),
        },
        other => other.to_string(),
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
    let cause = "it is a damaged workbook, or a binary document other than .xlsx";
    Error::new(format!("{cause} ({})", detail(complaint)))
        .remedy("save it again, as .xlsx, CSV or plain text")
}
