//! What the name of a weight says.

use wasserbed_io::{Meaning, weight_attribute};

use crate::support::*;

#[test]
fn a_name_has_a_meaning_only_where_that_is_plain() {
    let lengths = "distance|Length (km)|km|travel_time|driveMinutes|cosine_distance|hop_count|\
                   cost_per_call|dissimilarity_score|1-similarity";
    let strengths = "Count|n_calls|cosine_similarity|rating|strength|combined_score|co-occurrences|\
                     calls_per_hour|trips|inverse_distance|freq";
    let others = "weight|edge_weight|value|w|duration|hours|time|rating_date|call_id|country||per|\
                  flight_number|call_length";
    for (names, meaning) in [
        (lengths, Some(Meaning::Length)),
        (strengths, Some(Meaning::Strength)),
        (others, None),
    ] {
        for name in names.split('|') {
            assert_eq!(Meaning::of(name), meaning, "{name}");
        }
    }
}

#[test]
fn every_format_keeps_the_name_of_its_weights() {
    for name in ["n_calls", "travel_time", "Count"] {
        for text in [
            format!("from,to,year,{name}\na,b,1999,3\n"),
            format!("{{\"from\": \"a\", \"to\": \"b\", \"{name}\": 3}}\n"),
            format!("a b {{'contact': 'x', '{name}': 3}}\n"),
            format!("graph [ node [ id a ] node [ id b ] edge [ source a target b {name} 3 ] ]"),
            format!(
                "<graphml><key id='k' attr.name='{name}'/><graph>\
                 <edge source='a' target='b'><data key='k'>3</data></edge></graph></graphml>"
            ),
            format!(
                "<gexf><graph><attributes class='edge'><attribute id='0' title='{name}'/>\
                 </attributes><edge source='a' target='b'><attvalues><attvalue for='0' value='3'/>\
                 </attvalues></edge></graph></gexf>"
            ),
        ] {
            assert_eq!(graph(&text).unwrap().weight_name.as_deref(), Some(name));
            assert_eq!(spelled(graph(&text)), "a>b=3", "{text}");
        }
    }
    assert_eq!(graph("a b 3\n").unwrap().weight_name, None);
}

#[test]
fn a_usual_attribute_comes_before_one_that_only_has_a_meaning() {
    assert_eq!(weight_attribute(&["km", "length", "Weight"]), Some(2));
    assert_eq!(weight_attribute(&["lanes", "n_calls", "km"]), Some(2));
    assert_eq!(weight_attribute(&["lanes", "d", "year"]), None);
    assert_graphs(&[("a b {'lanes': 1, 'n_calls': 2, 'km': 3}\n", "a>b=3")]);
}
