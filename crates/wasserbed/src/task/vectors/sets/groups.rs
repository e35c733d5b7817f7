//! The sets that the rows of a table name.

use foldhash::HashMap;

use super::Collection;
use crate::base::error::option;
use crate::model::{Lists, SetsSettings, TaskSettings, VectorsSettings};
use crate::train::Setup;
use crate::{Error, Result, VectorTable, warn_about};

/// The sets that the base lacks, in the order of their first rows.
pub(in crate::task::vectors) fn collect(
    mut table: VectorTable,
    vectors: VectorsSettings,
    setup: &Setup,
) -> Result<Collection> {
    if let Some(base) = setup.base {
        base.require_task(&["sets"])?;
    }
    let groups = std::mem::take(&mut table.groups);
    if groups.iter().all(Vec::is_empty) {
        return Err(
            Error::data("no row is in a set").advise("name each row's with {}", [option("group")])
        );
    }
    let (mut numbers, mut labels, mut known) = (HashMap::default(), Vec::new(), Vec::new());
    let (mut pairs, mut rows, mut loose) = (Vec::new(), Vec::new(), Vec::new());
    for (row, names) in groups.iter().enumerate() {
        let before = pairs.len();
        for name in names {
            let number = numbers.entry(name).or_insert_with(|| {
                if setup
                    .base
                    .is_some_and(|base| base.labels().find(name).is_some())
                {
                    known.push(name);
                    return None;
                }
                labels.push(name.clone());
                Some(labels.len() as u32 - 1)
            });
            pairs.extend(number.map(|set| (set, rows.len() as u32)));
        }
        match names.is_empty() {
            true => loose.push(&table.labels[row]),
            false => rows.extend((pairs.len() > before).then_some(row)),
        }
    }
    let run = &mut { setup.run };
    warn_about(run, "rows that are in no set, left out", &loose);
    warn_about(
        run,
        "sets that are already in the model, and keep their clouds and their members; their rows are left out",
        &known,
    );
    if let several @ 1.. = groups.iter().filter(|names| names.len() > 1).count() {
        run.note(format!("rows that list several sets: {several}"));
    }
    if labels.is_empty() {
        let cause = "the model already has every set of the input, so there is nothing to add";
        return Err(
            Error::data(cause).with("give new sets labels of their own, or train on all the rows")
        );
    }
    let group = std::mem::take(&mut table.group_column);
    Ok(Collection {
        of_sets: Lists::of_pairs(labels.len(), pairs.into_iter()),
        labels,
        table: table.select(&rows),
        weights: vec![1.0; rows.len()],
        rows: rows.into_iter().map(|row| row as u64).collect(),
        input_rows: groups.len() as u64,
        task: TaskSettings::Sets(SetsSettings {
            group,
            vectors: vectors.clone(),
        }),
        vectors,
        corpus: None,
    })
}
