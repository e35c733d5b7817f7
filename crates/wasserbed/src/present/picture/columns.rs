//! The user's columns, as the text and the colours of a picture or a page.

use wasserbed_io::{Declared, quote};
use wasserbed_plot::{Coloring, Contents, TextColumn};

use crate::present::data::{ItemData, lists};
use crate::{Error, Result};

/// Unless a column is chosen, the first with up to this many categories gives the colours.
const MOST_DEFAULT_CATEGORIES: usize = 50;

/// Gives `contents` the columns and the colorings of these items.
pub(super) fn fill<'a>(
    contents: &mut Contents<'a>,
    data: &'a ItemData,
    items: &[&str],
) -> Result<()> {
    let table = &data.table;
    let rows = Vec::from_iter(items.iter().map(|item| data.row(item)));
    let matched = rows.iter().flatten().count();
    for (column, scale) in table.columns.iter().zip(&data.scales) {
        let cell = |row: &Option<usize>| row.map_or("", |row| &*column.cells[row]);
        let (name, cells) = (&*column.name, Vec::from_iter(rows.iter().map(cell)));
        let lists = scale.is_none().then(|| lists::values(column)).flatten();
        let coloring = match (scale, &lists) {
            (Some(scale), _) => {
                let value = |row: &Option<usize>| row.map_or(f64::NAN, |row| scale.values[row]);
                let values = Vec::from_iter(rows.iter().map(value));
                let spell = |item: usize| scale.spell(column, rows[item]?);
                Some(Coloring::of_quantities(
                    name,
                    &values,
                    scale.is_of_dates(),
                    spell,
                ))
            }
            (None, Some(lists)) => {
                let list = |row: &Option<usize>| row.map_or(&[][..], |row| &lists[row]);
                Some(Coloring::of_lists(
                    name,
                    &Vec::from_iter(rows.iter().map(list)),
                ))
            }
            (None, None) => Coloring::of_categories(name, &cells),
        };
        let coloring = match &column.declared {
            Some(Declared::Classes(order)) if lists.is_none() => {
                coloring.map(|it| it.in_order(order))
            }
            _ => coloring,
        };
        let (is_color, is_label) = (
            table.color == Some(column.at),
            table.label == Some(column.at),
        );
        if is_color {
            let (name, most) = (quote(name), Coloring::MOST_CATEGORIES);
            let problem = format!(
                "{name} has over {most} different values that are not numbers; choose a column of classes or of numbers"
            );
            contents.overview.coloring =
                Some(coloring.clone().ok_or(Error::option("color", problem))?);
        }
        let is_key = table.key.as_ref().is_some_and(|key| key.0 == column.at);
        let is_idle = is_key || cells.iter().all(|cell| cell.is_empty());
        // With fewer than two items a category, a column holds names, not classes.
        let has_classes = |it: &Coloring| lists.is_some() || 2 * it.categories.len() <= matched;
        let suits = |it: &Coloring| !is_idle && has_classes(it);
        (contents.colorings).extend(coloring.filter(|it| is_color || suits(it)));
        if !is_idle {
            if is_label {
                contents.label_column = Some(contents.columns.len());
            }
            let is_prose = false;
            contents.columns.push(TextColumn {
                name,
                cells,
                is_prose,
            });
        }
    }
    if table.color.is_none() {
        let has_few = |it: &&Coloring| (2..=MOST_DEFAULT_CATEGORIES).contains(&it.categories.len());
        contents.overview.coloring = contents.colorings.iter().find(has_few).cloned();
    }
    Ok(())
}
