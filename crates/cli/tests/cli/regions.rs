use crate::meanings::with_map;

#[test]
fn regions_and_their_bridges_are_listed_and_saved() {
    let shell = with_map();
    let regions = shell.json("regions map");
    let mut names = [0, 1].map(|at| regions[at]["name"].as_str().unwrap());
    assert_eq!(
        shell.text("regions map"),
        format!(
            "id\tlevel\tparent\tname\titems\n0\t0\t\t{}\t31\n1\t0\t\t{}\t31\n",
            names[0], names[1]
        )
    );
    assert_eq!(
        shell.text("bridges map"),
        format!(
            "a\tb\titems\tname_a\tname_b\n0\t1\t1\t{}\t{}\n",
            names[0], names[1]
        )
    );
    names.sort_unstable();
    assert_eq!(names, ["money", "river"]);
    let river = shell.text("regions map --items River");
    assert!(
        river
            .lines()
            .skip(1)
            .all(|item| item == "bank" || item.starts_with("river"))
    );
    assert_eq!(shell.json("bridges map money river")[0]["item"], "bank");

    shell.write("rows.csv", "id,note,secret\nbank,=1+1,x\nriver1,b,y\n");
    shell.run("bridges map 0 1 --data rows.csv --show note -o list.csv", 0);
    let list = String::from_utf8(shell.read("list.csv")).unwrap();
    assert!(
        list.starts_with("item,sureness,share_a,share_b,note\nbank,") && list.ends_with(",'=1+1\n"),
        "{list}"
    );
}

#[test]
fn only_the_edited_names_of_the_list_are_stored() {
    let shell = with_map();
    let rows = (0..30).map(|node| format!("river{node},wet\nmoney{node},secret\n"));
    shell.write("rows.csv", format!("id,kind\n{}", String::from_iter(rows)));
    let list = |line: &str| {
        shell.run(&format!("regions map -o names.csv{line}"), 0);
        String::from_utf8(shell.read("names.csv")).unwrap()
    };
    let names = list(" --data rows.csv").replacen("wet", "+ve & lakes", 1);
    shell.write("names.csv", names.replace(',', ";"));
    shell.run("regions map --rename names.csv -o map", 0);
    let stored = |text: &[u8]| shell.read("map").windows(text.len()).any(|it| it == text);
    assert!(stored(b"+ve & lakes\n") && !stored(b"secret"));
    shell.run("plot map -o out.svg", 0);
    let svg = String::from_utf8(shell.read("out.svg")).unwrap();
    assert!(svg.contains(">+ve &amp; lakes<"));

    // The apostrophe that guards a name is no part of it, and an empty name restores the usual one.
    shell.write("names.csv", list("").replacen("'+ve & lakes", "'-ve", 1));
    shell.run("regions map --rename names.csv -o map", 0);
    assert!(stored(b"-ve\n") && !stored(b"'-ve"));
    shell.write("names.csv", "id,name\n0.0,\n1,\n");
    shell.run("regions map --rename names.csv -o map", 0);
    assert!(list("").contains("river") && !stored(b"-ve"));
}

#[test]
fn a_wrong_region_or_name_is_refused_with_its_cause() {
    let shell = with_map();
    shell.run("train graph edges.txt --epochs 1 -o deep", 0);
    shell.write("unknown.csv", "id,name\n7,Lakes\n");
    shell.write("same.csv", "0,Lakes\n1,lakes\n");
    shell.write("twice.csv", "id,name\n0,Lakes\n0,Seas\n");
    for (line, cause) in [
        ("regions deep", "only a map has regions"),
        ("bridges map 0 7", "no region \"7\""),
        ("bridges map 0 0", "are the same"),
        ("regions map --rename unknown.csv -o new", "line 2"),
        (
            "regions map --rename same.csv -o new",
            "would both be called",
        ),
        ("regions map --rename twice.csv -o new", "two names"),
    ] {
        let message = shell.failure(line, 1);
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert!(
        shell
            .failure("regions map --rename same.csv -o new.csv", 2)
            .contains("not a table")
    );
    assert!(
        shell
            .failure("regions map -o map", 2)
            .contains("also an input")
    );
    assert!(!shell.path("new").exists());
}
