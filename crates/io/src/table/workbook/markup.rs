//! What calamine does not say of a sheet: what is hidden, and whether its formulas were calculated.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::damaged;
use crate::error::Result;

/// Those of a sheet in Excel.
const MOST_COLUMNS: u32 = 1 << 14;

#[derive(Default)]
pub(super) struct Markup {
    pub hidden_rows: BTreeSet<u32>,
    pub hidden_columns: BTreeSet<u32>,
    /// Whether the workbook asks for its formulas to be calculated when it is opened.
    pub is_stale: bool,
}

impl Markup {
    pub fn read(bytes: &[u8], sheet: &str) -> Result<Self> {
        let (mut markup, mut id, mut part) = (Self::default(), String::new(), String::new());
        let is_set = |tag: &BytesStart, key| matches!(attribute(tag, key).trim(), "1" | "true");
        let number = |tag: &BytesStart, key| attribute(tag, key).trim().parse::<u32>().ok();
        let mut book = String::from("workbook.xml");
        each_tag(bytes, "_rels/.rels", "", |_, tag| {
            if attribute(tag, "Type").ends_with("/officeDocument") {
                book = attribute(tag, "Target").rsplit('/').take(1).collect();
            }
        })?;
        each_tag(bytes, &book, "", |name, tag| match name {
            b"sheet" if attribute(tag, "name") == sheet => id = attribute(tag, "id"),
            b"calcPr" => markup.is_stale = is_set(tag, "fullCalcOnLoad"),
            _ => {}
        })?;
        each_tag(bytes, &(book + ".rels"), "", |_, tag| {
            if attribute(tag, "Id") == id {
                part = attribute(tag, "Target");
            }
        })?;
        let mut row = 0u32;
        each_tag(bytes, &part, "hidden", |name, tag| match name {
            b"row" => {
                row = number(tag, "r").unwrap_or(row.saturating_add(1));
                (markup.hidden_rows).extend(row.checked_sub(1).filter(|_| is_set(tag, "hidden")));
            }
            b"col" if is_set(tag, "hidden") => {
                let [first, last] = ["min", "max"].map(|key| number(tag, key).unwrap_or(0));
                (markup.hidden_columns).extend(first.saturating_sub(1)..last.min(MOST_COLUMNS));
            }
            _ => {}
        })?;
        Ok(markup)
    }

    pub fn hides(&self, row: u32, column: u32) -> bool {
        self.hidden_rows.contains(&row) || self.hidden_columns.contains(&column)
    }
}

/// Visits the tags of the part whose path ends with `part`, unless it lacks the text `sign`.
fn each_tag(
    bytes: &[u8],
    part: &str,
    sign: &str,
    mut visit: impl FnMut(&[u8], &BytesStart),
) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let plain =
        |path: &str| format!("/{}", path.replace('\\', "/").trim_start_matches('/')).to_lowercase();
    let path = (archive.file_names()).find(|path| plain(path).ends_with(&plain(part)));
    let path = path.ok_or_else(|| damaged("a part is missing"))?.to_owned();
    let (mut file, mut xml) = (archive.by_name(&path).map_err(damaged)?, Vec::new());
    file.read_to_end(&mut xml)?;
    if memchr::memmem::find(&xml, sign.as_bytes()).is_none() {
        return Ok(());
    }
    let mut reader = quick_xml::Reader::from_reader(&xml[..]);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => visit(tag.local_name().as_ref(), &tag),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The value of the attribute `key`, in any namespace; empty if there is none.
fn attribute(tag: &BytesStart, key: &str) -> String {
    let mut all = tag.attributes().flatten();
    let found = all.find(|attribute| attribute.key.local_name().as_ref() == key.as_bytes());
    (found.and_then(|attribute| attribute.unescape_value().ok()))
        .map_or(String::new(), String::from)
}
