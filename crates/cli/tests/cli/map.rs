//! `map`, `train documents` and `search`.

use crate::support::Shell;

fn rows(header: &str, row: fn(usize) -> String) -> String {
    format!(
        "{header}\n{}",
        (0..60).map(|at| row(at) + "\n").collect::<String>()
    )
}

fn with_files() -> Shell {
    let shell = Shell::new();
    let review = |at| {
        format!(
            "{},The food{} was good with the drink{} of day{at}",
            at % 5,
            at % 3,
            at % 4
        )
    };
    shell.write("reviews.csv", rows("stars,review", review));
    shell.write(
        "sizes.csv",
        rows("length,weight", |at| {
            format!("{}.5,{}.25", at % 13, at * at % 17)
        }),
    );
    shell.write(
        "vectors.txt",
        rows("60 3", |at| format!("w{at} {}.5 {}.5 1.5", at % 7, at % 11)),
    );
    shell
}

#[test]
fn map_says_what_it_took_the_file_for() {
    let shell = with_files();
    for (file, kind) in [
        ("reviews.csv", "documents"),
        ("sizes.csv", "measurements"),
        ("vectors.txt", "vectors"),
    ] {
        let said =
            String::from_utf8(shell.run(&format!("map {file} -o p.html"), 0).stderr).unwrap();
        assert!(
            said.contains(&format!("{file}: taken for {kind}")),
            "{said}"
        );
        assert!(shell.read("p.html").starts_with(b"<!doctype html>"));
        assert_eq!(
            shell.path("").read_dir().unwrap().count(),
            4,
            "only the page is written"
        );
    }
}

#[test]
fn what_cannot_work_is_refused_and_nothing_is_written() {
    let shell = with_files();
    for (options, status, message) in [
        ("-o p.html --text-column reveiw", 1, "review"),
        ("-o p.html --text-column stars", 1, "stars"),
        ("-o p.html --color nothing", 1, "stars"),
        ("-o p.html --metric cosine", 2, "--metric is for vectors"),
        (
            "-o p.html --encoder some/model",
            1,
            "pip install \"wasserbed[text]\"",
        ),
        (
            "-o p.html --model reviews.csv",
            2,
            "--model reviews.csv is also an input",
        ),
        ("-o p.html --model p.html", 2, "--model is also the page"),
    ] {
        let said = shell.failure(&format!("map reviews.csv {options}"), status);
        assert!(said.contains(message), "{options}: {said}");
        assert_eq!(shell.path("").read_dir().unwrap().count(), 3, "{options}");
    }
}

#[test]
fn a_folder_is_mapped_searched_and_added_to() {
    let shell = Shell::new();
    for (folder, name, text) in [
        ("notes", "a.md", "# Cats\nCats purr and sleep."),
        ("notes", "b.txt", "Cats hunt and sleep."),
        (
            "notes",
            "c.md",
            "---\nDogs hunt and bark.\n---\n## Later\nThey nap.",
        ),
        ("more", "d.txt", "Dogs bark and dig."),
    ] {
        std::fs::create_dir_all(shell.path(folder)).unwrap();
        shell.write(&format!("{folder}/{name}"), text);
    }
    shell.run("train documents notes -o m", 0);
    assert!(
        shell
            .failure("train documents notes -o notes/a.md", 2)
            .contains("is also an input")
    );
    let rules = &shell.json("search m bark")[0]["documents"][0];
    assert_eq!([&rules["item"], &rules["title"]], ["c.md", ""]);
    shell.run("add m documents more -o m", 0);
    let found = shell.json("search m purr dig");
    let first = |query: usize, field: &str| found[query]["documents"][0][field].clone();
    assert_eq!(
        [first(0, "item"), first(0, "title"), first(1, "item")],
        ["a.md", "Cats", "d.txt"]
    );
}

#[test]
fn the_demo_s_long_documents_have_a_place_for_each_topic() {
    let shell = Shell::new();
    let map = shell.json("demo")["map"].as_str().unwrap().to_owned();
    assert_eq!(
        shell
            .json(&format!("regions {map}"))
            .as_array()
            .unwrap()
            .len(),
        8
    );
    let all = shell.json(&format!("meanings {map} --all -n 1"));
    let counts = all
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["meanings"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(counts.take(7)), [3, 2, 2, 2, 2, 2, 1]);
    assert_eq!(all[0]["item"], "observatory");
}
