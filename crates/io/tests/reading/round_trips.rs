//! A random graph, saved in a random ordinary way, reads as itself.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

#[derive(Debug, Clone)]
struct Saving {
    separator: char,
    decimal_comma: bool,
    quote_all: bool,
    title: bool,
    index: bool,
    line_end: &'static str,
    encoding: usize,
}

fn saving() -> impl Strategy<Value = Saving> {
    let separator = prop::sample::select(vec![',', ';', '\t', '|']);
    let line_end = prop::sample::select(vec!["\n", "\r\n", "\r"]);
    (separator, any::<[bool; 4]>(), line_end, 0..4_usize).prop_map(
        |(separator, [decimal_comma, quote_all, title, index], line_end, encoding)| Saving {
            separator,
            decimal_comma,
            quote_all,
            title,
            index,
            line_end,
            encoding,
        },
    )
}

impl Saving {
    fn row(&self, index: &str, cells: [&str; 3]) -> String {
        let quote = |cell: &&str| {
            if self.quote_all || cell.starts_with('#') || cell.contains([self.separator, '"']) {
                format!("\"{}\"", cell.replace('"', "\"\""))
            } else {
                cell.to_string()
            }
        };
        let cells: Vec<_> = self
            .index
            .then_some(&index)
            .into_iter()
            .chain(&cells)
            .map(quote)
            .collect();
        cells.join(&self.separator.to_string()) + self.line_end
    }

    fn bytes(&self, edges: &[(String, String, f64)]) -> Vec<u8> {
        let mut text = String::new();
        if self.title {
            text += &(self.row("", ["Roads of the north", "", ""]) + &self.row("", [""; 3]));
        }
        text += &self.row("", ["Source", "Target", "Weight"]);
        for (index, (from, to, weight)) in edges.iter().enumerate() {
            let weight =
                format!("{weight:.2}").replace('.', if self.decimal_comma { "," } else { "." });
            text += &self.row(&index.to_string(), [from, to, &weight]);
        }
        match self.encoding {
            0 => text.into(),
            1 => format!("\u{FEFF}{text}").into(),
            2 => utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes),
            _ => gzip(text),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_table_with_a_header_reads_as_written(
        edges in prop::collection::vec((LABEL, LABEL, (0..40_000).prop_map(|quarters| f64::from(quarters) / 4.0)), 1..12),
        saving in saving(),
    ) {
        let expected: Vec<_> = edges.iter().map(|(from, to, weight)| format!("{from}>{to}={weight}")).collect();
        prop_assert_eq!(spelled(graph(saving.bytes(&edges))), expected.join(" "));
    }
}

const LABEL: &str = "[a-c0-9é京\"#]([a-c0-9é ,;|.#'\"-]{0,5}[a-c0-9#\"])?";
