//! Adding items, whatever the task.

use wasserbed::task::{self, Text};
use wasserbed::{Graph, Model, PairTable, VectorTable, Weights};

use crate::support::{brief, fit_distances, graph_of};

const WORDS: &[u8] = include_bytes!("formats/words-2.safetensors");
const VECTORS: &[u8] = include_bytes!("formats/vectors-2.safetensors");

#[test]
fn new_items_must_be_of_the_model_s_kind() {
    let [words, vectors] = [WORDS, VECTORS].map(|bytes| Model::from_bytes(bytes).unwrap());
    let graph = fit_distances(&graph_of(3, [(0, 1), (1, 2)]), &brief(|_| {})).model;
    let options = brief(|_| {});
    for (model, own) in [(&words, "words"), (&vectors, "vectors"), (&graph, "graph")] {
        let labels = || vec![model.labels()[0].to_owned(), "new".into()];
        let edge = Graph::new(labels(), [(0, 1, 1.0)], Weights::Ignore).unwrap();
        let pair = PairTable::new(labels(), [(0, 1, 1.0)]).unwrap();
        let table = VectorTable::dense(labels(), vec![1.0, 0.0, 0.0, 1.0]).unwrap();
        let mut text = Text::new(true).unwrap();
        (0..6).for_each(|_| text.add_sentence(labels()).unwrap());
        let outcomes = [
            ("graph", task::add_graph(model, &edge, &options, &mut ())),
            ("graph", task::add_pairs(model, &pair, &options, &mut ())),
            (
                "vectors",
                task::add_vectors(model, table, &options, &mut ()),
            ),
            (
                "words",
                task::add_words(model, text, &Default::default(), &options, &mut ()),
            ),
        ];
        for (kind, outcome) in outcomes {
            match outcome {
                Ok(grown) => {
                    let mut record = grown.model.training().clone();
                    assert!(kind == own && record.added.take().is_some());
                    assert_eq!(&record, model.training());
                }
                Err(error) => {
                    assert!(
                        kind != own && error.to_string().contains(&format!("but on {own}")),
                        "{error}"
                    );
                }
            }
        }
    }
}
