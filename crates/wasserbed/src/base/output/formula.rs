//! Labels that a spreadsheet would run as formulas.

/// Whether a label gets a leading apostrophe. In CSV `+1` does too, to keep its sign.
pub(crate) fn is_guarded(label: &str, is_csv: bool) -> bool {
    let is_number = || label.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@']) && !is_number();
    is_formula || label.starts_with('\'') || (is_csv && label.starts_with('+'))
}
