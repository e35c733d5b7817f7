//! The options that the readers' advice names.

use crate::{Format, Remedy, Setting, SettingValue};

pub(crate) const BIPARTITE: Setting = Setting::to("bipartite", SettingValue::On);
pub(crate) const COLUMNS: Setting = Setting::named("columns");
pub(crate) const DECIMAL: Setting = Setting::named("decimal");
pub(crate) const ENCODING: Setting = Setting::named("encoding");
pub(crate) const FORMAT: Setting = Setting::named("format");
pub(crate) const GROUP: Setting = Setting::named("group");
pub(crate) const HEADER: Setting = Setting::named("header");
pub(crate) const SEPARATOR: Setting = Setting::named("separator");
pub(crate) const SKIP_ROWS: Setting = Setting::named("skip_rows");
pub(crate) const SOURCE: Setting = Setting::named("source");
pub(crate) const TARGET: Setting = Setting::named("target");
pub(crate) const TEXT_COLUMN: Setting = Setting::named("text_column");
pub(crate) const TITLE_COLUMN: Setting = Setting::named("title_column");
pub(crate) const WEIGHT_COLUMN: Setting = Setting::named("weight_column");
pub(crate) const IGNORE_WEIGHTS: Setting = Setting::word("weights", "ignore");

pub(crate) const OTHER_FORMAT: Remedy =
    Remedy::fixed("choose another {}, or leave it out", const { &[FORMAT] });
pub(crate) const CHOOSE_WEIGHTS: Remedy = Remedy::fixed(
    "say where the weights are with {}, or pass {}",
    const { &[WEIGHT_COLUMN, IGNORE_WEIGHTS] },
);

pub(crate) fn format(format: Format) -> Setting {
    Setting::word(FORMAT.name, format.name())
}

pub(crate) fn header(is_present: bool) -> Setting {
    Setting::to(HEADER.name, SettingValue::Bool(is_present))
}

/// `setting` with the column at `index`, which users count from 1.
pub(crate) fn column(setting: Setting, index: usize) -> Setting {
    Setting::to(setting.name, SettingValue::Number((index + 1) as f64))
}
