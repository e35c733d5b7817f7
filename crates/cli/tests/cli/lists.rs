//! Cells with several values, in still figures.

use crate::meanings::with_map;

#[test]
fn each_spelling_of_a_list_gives_a_colour_for_each_value() {
    let shell = with_map();
    let figure = |file: &str, row: &dyn Fn(&str, &[&str]) -> String, header: &str| {
        let rows = (0..30).flat_map(|at| {
            let money: &[&str] = if at % 2 == 0 { &["7", "8"] } else { &["8"] };
            [
                row(&format!("river{at}"), &["7"]),
                row(&format!("money{at}"), money),
            ]
        });
        shell.write(file, format!("{header}{}", String::from_iter(rows)));
        shell.run(
            &format!("plot map bank --data {file} --color tags -o out.svg"),
            0,
        );
        String::from_utf8(shell.read("out.svg")).unwrap()
    };
    let json = |id: &str, tags: &[&str]| format!("{{\"id\": \"{id}\", \"tags\": {tags:?}}}\n");
    let svg = figure("rows.jsonl", &json, "");
    assert!(svg.contains(">7<") && svg.contains(">8<") && !svg.contains("[&"));
    for color in ["#0072b2", "#d55e00"] {
        assert!(svg.contains(&format!("z\" fill=\"{color}\"")), "{color}");
    }
    for separator in ["|", "; "] {
        let row = |id: &str, tags: &[&str]| format!("{id},{}\n", tags.join(separator));
        assert_eq!(figure("rows.csv", &row, "id,tags\n"), svg);
    }
}
