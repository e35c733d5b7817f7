use std::collections::BTreeSet;

use crate::meanings::with_map;
use crate::support::Shell;

fn picture(shell: &Shell, line: &str) -> String {
    shell.run(&format!("{line} -o out.svg"), 0);
    String::from_utf8(shell.read("out.svg")).unwrap()
}

/// The lines that a command prints on standard error in spite of `--quiet`, which are all warnings.
fn warnings(shell: &Shell, line: &str) -> Vec<String> {
    let errors = String::from_utf8(shell.run(&format!("{line} --quiet"), 0).stderr).unwrap();
    let text = |line: &str| line.strip_prefix("warning: ").expect(line).to_owned();
    errors.lines().map(text).collect()
}

#[track_caller]
fn assert_warns(shell: &Shell, line: &str, wanted: &[&str]) {
    let found = warnings(shell, line);
    let each_matches = found
        .iter()
        .zip(wanted)
        .all(|(line, part)| line.contains(part));
    assert!(found.len() == wanted.len() && each_matches, "{found:?}");
}

#[test]
fn each_loss_of_a_join_is_a_warning_of_its_own() {
    let shell = with_map();
    shell.write("rows.csv", b"id,kind\nbank,caf\xe9\nriver1,b\nnobody,b\n");
    let wanted = [
        "rows.csv: ",
        "rows that match no item: 1, such as line 4",
        "items without a row: 59",
        "no column of the table is shown; name those that may appear with --color",
    ];
    assert_warns(&shell, "plot map bank --data rows.csv -o out.svg", &wanted);
    assert_warns(&shell, "explore map --data rows.csv -o out.html", &wanted);
}

#[test]
fn what_a_picture_or_a_page_leaves_out_is_a_warning() {
    let shell = with_map();
    assert_warns(&shell, "plot map bank -o out.svg", &[]);
    assert_warns(
        &shell,
        "explore map --max-items 9 -o out.html",
        &["only 9 of 61 items; raise --max-items"],
    );
    let rows = (0..30).map(|node| format!("river{node},k{node}\nmoney{node},k{node}\n"));
    shell.write(
        "rows.csv",
        format!("id,kind\nbank,k0\n{}", String::from_iter(rows)),
    );
    assert_warns(
        &shell,
        "plot map bank --data rows.csv --color kind -o out.svg",
        &["share one grey, for lack of colours: 6"],
    );
    shell.write("classes.csv", "item,class\nbank,a\nriver1,b\nnobody,b\n");
    assert_warns(
        &shell,
        "plot map --classes classes.csv -o out.svg",
        &["not in the model"],
    );
    for command in [
        "plot map --text bank,zzzz",
        "explain map --text bank,zzzz bank",
    ] {
        assert_warns(
            &shell,
            &format!("{command} -o out.svg"),
            &["left out: 1, such as \"zzzz\""],
        );
    }

    shell.run("train graph edges.txt --epochs 1 -o deep", 0);
    assert!(warnings(&shell, "plot deep -o out.svg")[0].contains("is no map"));
    assert_warns(&shell, "plot deep bank -o out.svg", &["try --side-by-side"]);
    assert_warns(&shell, "plot deep bank --side-by-side -o out.svg", &[]);
}

#[test]
fn an_export_warns_of_the_labels_that_it_guards() {
    let shell = Shell::new();
    shell.write("edges.txt", "a =b\n=b c\nc a\n");
    shell.run("train graph edges.txt --epochs 1 -o model", 0);
    assert_warns(&shell, "export model -o out.csv", &["1, such as \"=b\""]);
    assert_warns(&shell, "export model -o out.parquet", &[]);
}

#[test]
fn the_papers_figures_take_any_words() {
    let shell = with_map();
    assert!(
        shell
            .failure("reproduce pictures map -o paper", 1)
            .contains("guitar")
    );
    let words =
        "--words bank,river1 --class bank=bank,money1 --meanings bank --association bank,money1";
    let files = shell.json(&format!("reproduce pictures map -o paper {words}"));
    assert_eq!(files["files"].as_array().unwrap().len(), 8);
    for name in ["words", "classes", "meanings", "association"] {
        let svg = String::from_utf8(shell.read(&format!("paper/{name}.svg"))).unwrap();
        assert!(svg.contains(">bank<"), "{name}");
        assert!(
            shell
                .read(&format!("paper/{name}.png"))
                .starts_with(b"\x89PNG")
        );
    }
}

#[test]
fn twenty_classes_have_twenty_colours() {
    let shell = with_map();
    let rows = (0..30).map(|node| format!("RIVER{node},<{}>\n", node % 20));
    shell.write("rows.csv", format!("id,kind\n{}", String::from_iter(rows)));
    let svg = picture(&shell, "plot map --data rows.csv --color Kind");
    let keys = svg
        .lines()
        .filter(|line| line.contains(r#"stroke-width="12.0""#));
    let colors = BTreeSet::from_iter(keys.map(|line| line.split('"').nth(3).unwrap()));
    assert_eq!(colors.len(), 21);
    assert!(svg.contains(">&lt;19&gt;<") && svg.contains(">no value<"));
    assert!(picture(&shell, "plot map bank --data rows.csv --color kind").contains(">&lt;19&gt;<"));
    let notes = shell.run("plot map --data rows.csv -o out.svg", 0).stderr;
    assert!(
        String::from_utf8(notes)
            .unwrap()
            .contains("items without a row: 31")
    );
    let unknown = shell.failure("plot map --data rows.csv --color size -o out.svg", 1);
    assert!(unknown.contains("--color") && unknown.contains("\"kind\""));
    assert!(
        shell
            .failure("plot map --color kind -o out.svg", 2)
            .contains("--data")
    );
}

#[test]
fn an_overview_names_its_regions_or_says_that_it_is_no_map() {
    let shell = with_map();
    let svg = picture(&shell, "plot map");
    assert!(svg.contains(">river<") && svg.contains(">money<"));
    shell.run("train graph edges.txt --epochs 1 -o deep", 0);
    assert!(picture(&shell, "plot deep").contains("This model is no map"));
}

#[test]
fn explain_names_places_and_numbers_its_marks() {
    let shell = with_map();
    // A clique's nodes all tie, so rounding decides which of them lie where `bank` does.
    let meaning = &shell.json("meanings map bank --context money1,money2")[0]["meanings"][0];
    let beside = meaning["neighbors"][0].as_str().unwrap();
    let table = shell.text(&format!("explain map bank {beside}"));
    let row = |start| table.lines().find(|row| row.starts_with(start)).unwrap();
    assert!(row("both").contains("\tmoney") && table.contains("\triver"));
    assert!(row("only bank").contains(" · "));
    let nearest = &shell.json("neighbors map bank")[0]["neighbors"][2]["item"];
    let note = shell
        .run(
            &format!("explain map bank {}", nearest.as_str().unwrap()),
            0,
        )
        .stderr;
    assert!(
        String::from_utf8(note)
            .unwrap()
            .contains(&format!("{nearest} is the 3rd nearest of 61."))
    );
    assert!(picture(&shell, "explain map bank money1").contains(">1: "));

    shell.run("train graph edges.txt --epochs 1 -o deep", 0);
    let svg = picture(&shell, "explain deep bank money1");
    for row in shell.text("explain deep bank money1").lines().skip(1) {
        let is_drawn = |point| svg.contains(&format!(r#""middle">{point}<"#));
        assert!(row.split('\t').take(2).all(is_drawn), "{row}");
    }
}

#[test]
fn a_png_warns_of_missing_glyphs() {
    let shell = with_map();
    let warns = |title: &str, file: &str| {
        let found = warnings(&shell, &format!("plot map --title {title} -o {file}"));
        found.iter().any(|warning| warning.contains("empty boxes"))
    };
    // No font has a character that is not yet assigned.
    assert!(warns("\u{4FFF0}", "out.png"));
    assert!(!warns("\u{4FFF0}", "out.svg") && !warns("Ελλάδα", "out.png"));
}
