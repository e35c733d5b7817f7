//! What a page shows of the source of a map of sets or of documents.

use wasserbed_plot::{Contents, SetMembers, TextColumn};

use super::plotter::Plotter;
use super::ranks::with_commas;
use crate::Result;
use crate::base::stop;

/// A page holds about this much of the texts, as much again of the members' names, and this many of those.
const MOST_BYTES: usize = 1 << 26;
const MOST_MEMBERS: usize = 500_000;

/// The greatest size, if there is any, to which all `sizes` must be cut to sum to at most `total`.
fn limit(sizes: impl Iterator<Item = usize>, mut total: usize) -> Option<usize> {
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort_unstable();
    (sizes.iter().enumerate()).find_map(|(at, &size)| {
        let share = total / (sizes.len() - at);
        total = total.saturating_sub(size);
        (size > share).then_some(share)
    })
}

fn start(text: &str, bytes: Option<usize>) -> &str {
    &text[..text.floor_char_boundary(bytes.unwrap_or(text.len()))]
}

impl<'a> Plotter<'a> {
    /// Gives `contents` the titles and the texts of these rows, and the members of each `(row, place)`.
    pub(super) fn add_members(
        &mut self,
        contents: &mut Contents<'a>,
        rows: &[usize],
        spots: &[(usize, u16)],
    ) -> Result<()> {
        let model = self.model;
        let Some(sets) = model.sets_at_hand()? else {
            if model.has_members() {
                self.warn(
                    "the page has no members or texts, since the model's source file is missing"
                        .into(),
                );
            }
            return Ok(());
        };
        let mut members = SetMembers::default();
        if model.corpus_at_hand()?.is_some() {
            members.are_passages = true;
            self.add_texts(contents, rows);
        }
        // The only passage of a document is its text.
        let is_listed = |row: usize| !members.are_passages || sets.of_sets.get(row).len() > 1;
        let mut lists = Vec::new();
        for &(row, place) in spots {
            stop::check()?;
            let own = is_listed(row)
                .then(|| model.members_in(row, place))
                .transpose()?;
            lists.push(Vec::from_iter(
                own.iter().flatten().map(|member| member.name()),
            ));
        }
        let most =
            limit(lists.iter().map(Vec::len), MOST_MEMBERS).map_or(usize::MAX, |it| it.max(1));
        let bytes = limit(
            lists
                .iter()
                .flat_map(|it| it.iter().take(most).map(|it| it.len())),
            MOST_BYTES,
        );
        for own in lists {
            members.push(
                own.iter().take(most).map(|name| start(name, bytes)),
                own.len(),
            );
        }
        contents.set_members = Some(members);
        Ok(())
    }

    /// The user's own columns come first, and stand for a title or a text with the same cells.
    fn add_texts(&mut self, contents: &mut Contents<'a>, rows: &[usize]) {
        let documents = || rows.iter().filter_map(|&row| self.model.document_at(row));
        let bytes = limit(documents().map(|it| it.text.len()), MOST_BYTES);
        let titles = Vec::from_iter(
            rows.iter()
                .map(|&row| self.model.heading(row).unwrap_or_default()),
        );
        let texts = Vec::from_iter(documents().map(|it| start(it.text.trim(), bytes)));
        for (name, cells) in [("title", titles), ("text", texts)] {
            if cells.iter().all(|cell| cell.is_empty()) {
                continue;
            }
            let at = contents.columns.iter().position(|it| it.cells == cells);
            let at = at.unwrap_or_else(|| {
                let is_prose = true;
                contents.columns.push(TextColumn {
                    name,
                    cells,
                    is_prose,
                });
                contents.columns.len() - 1
            });
            if name == "title" {
                contents.label_column.get_or_insert(at);
            }
        }
        if let Some(bytes) = bytes {
            let bytes = with_commas(bytes);
            self.warn(format!("to stay small, the page shows only the first {bytes} bytes of a text; all of it was mapped"));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_largest_are_cut() {
        assert_eq!(super::limit([90, 2, 8, 50].into_iter(), 150), None);
        assert_eq!(super::limit([90, 2, 8, 50].into_iter(), 70), Some(30));
    }
}
