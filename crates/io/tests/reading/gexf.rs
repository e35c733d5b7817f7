use wasserbed_io::{Format, Sides};

use crate::support::*;

const GEPHI: &str = r#"<?xml version='1.0' encoding='UTF-8'?>
<gexf xmlns="http://gexf.net/1.3" version="1.3" xmlns:viz="http://gexf.net/1.3/viz">
<meta><creator>Gephi 0.10</creator></meta>
<graph defaultedgetype="directed" mode="static">
<attributes class="node"><attribute id="0" title="weight" type="double"/></attributes>
<attributes class="edge"><attribute id="0" title="hours" type="double"><default>9</default></attribute></attributes>
<nodes><node id="0" label="R&amp;D"><attvalues><attvalue for="0" value="-3"/></attvalues><viz:size value="4"/></node>
<node id="1" label="Köln"/><node id="2"/><node id="3" label="alone"/></nodes>
<edges><edge id="0" source="0" target="1" weight="2.5"><attvalues><attvalue for="0" value="7"/></attvalues></edge>
<edge id="1" source="1" target="2"/></edges>
</graph></gexf>"#;

#[test]
fn labels_weights_and_attributes_are_read() {
    assert_eq!(spelled(graph(GEPHI)), "R&D>Köln=2.5 Köln>2=1 alone");
    assert_eq!(
        spelled(graph(GEPHI.replace("alone", "Köln"))),
        "0>1=2.5 1>2=1 3"
    );
    let by_hours = read_with(read_graph, GEPHI, |o| o.weight = Some("hours".into()));
    assert_eq!(spelled(by_hours), "R&D>Köln=7 Köln>2=9 alone");
    assert_refused(graph(GEPHI.replace("2.5", "-2")), &["line 9", "negative"]);
    assert_refused(
        graph(GEPHI.replace("target=\"2\"", "")),
        &["line 10", "no target"],
    );
    let as_gexf = read_with(read_graph, "<graphml/>", |o| o.format = Some(Format::Gexf));
    assert_refused(as_gexf, &["not GEXF"]);
    for length in GEPHI.find("<meta").unwrap()..GEPHI.len() {
        assert!(graph(&GEPHI.as_bytes()[..length]).is_err(), "{length}");
    }
}

#[test]
fn an_edge_has_its_own_direction_or_the_graphs() {
    for (default, own, directed) in [
        ("", "", false),
        ("defaultedgetype='directed'", "", true),
        ("defaultedgetype='directed'", "type='mutual'", false),
        ("defaultedgetype='undirected'", "type='directed'", true),
    ] {
        let file = format!(
            "<gexf><graph {default}><edges><edge source='a' target='b' {own}/></edges></graph></gexf>"
        );
        assert_eq!(graph(&file).unwrap().directed, directed, "{file}");
    }
}

#[test]
fn all_times_and_all_levels_are_one_graph() {
    let file = "<gexf><graph mode='dynamic'>
        <nodes><node id='p'><nodes><node id='a' start='1'/><node id='b'/></nodes>
        <edges><edge source='a' target='b'><spells><spell start='1' end='2'/></spells><attvalues>
        <attvalue for='weight' value='2' end='1'/><attvalue for='weight' value='3' start='1'/>
        </attvalues></edge></edges></node><node id='c' pid='p'/></nodes>
        <edges><edge source='b' target='c' end='1'/></edges></graph></gexf>";
    assert_eq!(spelled(graph(file)), "a>b=3 b>c=1 p");
    assert_warnings(
        &graph(file).unwrap().warnings,
        &[
            "all times",
            "1 edge was given the weight 1",
            "1 weight was replaced",
        ],
    );
}

#[test]
fn networkx_gives_each_node_its_side() {
    let file = "<gexf><graph><attributes class='node'><attribute id='0' title='bipartite'/></attributes><nodes>
        <node id='f' label='1'><attvalues><attvalue for='0' value='1'/></attvalues></node>
        <node id='u' label='1'><attvalues><attvalue for='0' value='0'/></attvalues></node>
        </nodes><edges><edge source='f' target='u'/></edges></graph></gexf>";
    let two = read_with(read_graph, file, |o| o.sides = Sides::Two);
    assert_eq!(spelled(two), "left:1>right:1");
}
