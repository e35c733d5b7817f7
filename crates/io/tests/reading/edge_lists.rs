use wasserbed_io::Format;

use crate::support::*;

#[test]
fn labels_are_kept_as_written() {
    assert_graphs(&[
        ("NA,null\nnan,1e3\n1e3,NA\n", "NA>null nan>1e3 1e3>NA"),
        (
            "http://x.org/a#b http://x.org/c?d=1,2\n a b\nb c\n",
            "http://x.org/a#b>http://x.org/c?d=1,2 a>b b>c",
        ),
        (
            "New York\tLos Angeles\nLos Angeles\tSan José\n",
            "New York>Los Angeles Los Angeles>San José",
        ),
        ("\"New York\" Boston 2\n", "New York>Boston=2"),
        (
            "from,to\n\"Weird Al\" Y,5\" disk\n\"say \"\"hi\"\"\",\"r \\\"q\\\"\"\n",
            "\"Weird Al\" Y>5\" disk say \"hi\">r \"q\"",
        ),
        ("'a b','c,d'\n'c,d','e'\n", "a b>c,d c,d>e"),
        ("# tags\n#rust #go\n#go java\n", "#rust>#go #go>java"),
        ("#a b\nb c\n", "b>c"),
        (
            "twelve_bytes twelve_bytes2\ntwelve_bytes3 twelve_byte\n",
            "twelve_bytes>twelve_bytes2 twelve_bytes3>twelve_byte",
        ),
        (
            "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n",
            "(0, 0)>(0, 1) (0, 1)>(1, 1)",
        ),
    ]);
    assert!(
        graph("1,2.0\n2,3.5\n").unwrap().warnings[0]
            .text
            .contains("\"2\" and \"2.0\"")
    );
}

#[test]
fn separators_are_told_apart() {
    assert_graphs(&[
        ("a, b, 2\nb, c, 3\n", "a>b=2 b>c=3"),
        ("a|b\nb|c", "a>b b>c"),
        ("a b 2,5\nb c 1\n", "a>b=2.5 b>c=1"),
        ("a,x;b;2,5\nb;c,y;1,5\n", "a,x>b=2.5 b>c,y=1.5"),
        ("1 2\t0.5\n2 3\t1.5\n", "1>2=0.5 2>3=1.5"),
        ("a\t\tb\nlonger\tc\nc d\n", "a>b longer>c c>d"),
        ("  1   2\n 10   3  \n", "1>2 10>3"),
        ("sep=;\na,b;c\n", "a,b>c"),
        ("a,b,,\nb,c,,\n", "a>b b>c"),
        (",a,b\n,b,c\n", "a>b b>c"),
        ("a b\r\r\nb c\rc d\r\n\u{1A}", "a>b b>c c>d"),
    ]);
}

#[test]
fn columns_are_found_by_name() {
    assert_graphs(&[
        ("weight,target,note,source\n2,b,x,a\n", "a>b=2"),
        (",source,target,weight\n0,a,b,2\n1,b,c,3\n", "a>b=2 b>c=3"),
        (",0,1\n0,a,b\n1,b,c\n", "a>b b>c"),
        ("0,1,2\na,b,2\nb,c,3\n", "a>b=2 b>c=3"),
        ("0,a,b\n1,b,c\n", "a>b b>c"),
        ("#,from,to\n1,a,b\n", "a>b"),
        (
            "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 2\n\"2\" \"b\" \"c\" 3\n",
            "a>b=2 b>c=3",
        ),
        (
            "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,1.5\n",
            "1>2=1.5",
        ),
        (
            "From City;To City;Year;Distance (km)\na;b;2020;3\n",
            "a>b=3",
        ),
        ("Gene A,Gene B\nTP53,MDM2\n", "TP53>MDM2"),
        ("person,friend\nann,bo\n", "ann>bo"),
        ("left_thing,other\n1,2\n2,3\n", "1>2 2>3"),
        ("source,target,timestamp\na,b,5\n", "a>b"),
        ("source,target,km\na,b,5\n", "a>b=5"),
        ("# source,target,time\na,b,5\n", "a>b"),
        (
            "source,target,note\na,b,\"two\nlines, here\"\nb,c,\n",
            "a>b b>c",
        ),
        (
            "source,target\na,b\n\u{FEFF}source,target\nb,c\n",
            "a>b b>c",
        ),
        (
            "source,target,weight\na,b,1\nb,c,2\nTotal,,3\n",
            "a>b=1 b>c=2",
        ),
    ]);
}

#[test]
fn a_row_of_data_is_not_taken_for_a_header() {
    assert_graphs(&[
        ("0,1\n1,2\n", "0>1 1>2"),
        ("0 1 2\n1 2 3\n", "0>1=2 1>2=3"),
        ("node1,node2\nnode3,node4\n", "node1>node2 node3>node4"),
        ("source,a\na,sink\n", "source>a a>sink"),
        ("u v\nv w\n", "u>v v>w"),
        ("start end\nend middle\n", "start>end end>middle"),
        ("root 1\n1 2\n2 3\n", "root>1 1>2 2>3"),
    ]);
    assert_refused(graph("a,b,#DIV/0!\nc,d,2\ne,f,3\n"), &["line 1", "#DIV/0!"]);
    assert_refused(graph("a,b,1.5x\nc,d,2\ne,f,3\n"), &["line 1", "1.5x"]);
}

#[test]
fn row_numbers_before_numbered_nodes_are_asked_about() {
    let text = "0,5,6\n1,6,7\n2,7,8\n3,8,9\n";
    assert_refused(graph(text), &["line 1", "<source=2> <target=3>"]);
    let chosen = read_with(read_graph, text, |o| {
        (o.source, o.target) = (Some("2".into()), Some("3".into()))
    });
    assert_eq!(spelled(chosen), "5>6 6>7 7>8 8>9");
    assert_graphs(&[("0,1,1\n1,2,2\n2,3,1\n3,4,1\n", "0>1=1 1>2=2 2>3=1 3>4=1")]);
}

#[test]
fn titles_are_skipped_only_on_evidence() {
    assert_graphs(&[
        ("Roads of the north\n1 2\n2 3\n", "1>2 2>3"),
        ("Report\nMade on Monday\n\nsource,target\na,b\n", "a>b"),
        (
            "Exported,2021-03-04\n\nsource,target\na,b\nb,c\n",
            "a>b b>c",
        ),
        ("Friends\n\nann,bo\nbo,cy\n", "ann>bo bo>cy"),
    ]);
    assert_refused(graph("ann\nbo,cy\ncy,di\n"), &["line 1", "<skip_rows>"]);
    assert_refused(graph("7\n1 2\n2 3\n"), &["line 1", "<skip_rows>"]);
}

#[test]
fn numbers_follow_the_files_decimal_mark() {
    assert_graphs(&[
        ("a;b;1.234,5\nb;c;2.000\n", "a>b=1234.5 b>c=2000"),
        ("a,b,\"1,234.5\"\nb,c,\"2,000\"\n", "a>b=1234.5 b>c=2000"),
        ("a;b;1 234,5\nb;c;1,5E-1\n", "a>b=1234.5 b>c=0.15"),
        ("a;b;1,234\nb;c;0,125\n", "a>b=1.234 b>c=0.125"),
        ("a b 1.234\nb c 5\nc d -0\n", "a>b=1.234 b>c=5 c>d=0"),
    ]);
    let unclear = "a\tb\t5\nb\tc\t1,234\n";
    assert_refused(graph(unclear), &["line 2", "1,234", "<decimal=,>"]);
    assert_eq!(
        spelled(read_with(read_graph, unclear, |o| o.decimal = Some(','))),
        "a>b=5 b>c=1.234"
    );
    assert_eq!(
        spelled(read_with(read_graph, unclear, |o| o.decimal = Some('.'))),
        "a>b=5 b>c=1234"
    );
    assert_refused(graph("a;b;950\nb;c;1.200\n"), &["line 2", "<decimal=,>"]);
    assert_refused(graph("a;b;2.5\nb;c;2,5\n"), &["line 2", "decimal mark"]);
}

#[test]
fn rows_beyond_the_sample_are_held_to_the_same_rules() {
    let top: String = (0..3000)
        .map(|node| format!("{node};{};1\n", node + 1))
        .collect();
    assert_eq!(
        graph(format!("{top}a;b;2,5\n")).unwrap().edges[3000].weight,
        2.5
    );
    assert_refused(
        graph(format!("{top}a;b;2,500\n")),
        &["line 3001", "<decimal=,>"],
    );
    assert_refused(
        graph(format!("{top}a;b;1;2\n")),
        &["line 3001", "4 columns"],
    );
}

#[test]
fn damage_and_doubt_name_the_line_and_the_option() {
    for (text, mentions) in [
        ("a b\nb c\nNew York c\n", &["line 3", "<separator>"][..]),
        ("a b 1\nb c\nc d 2\n", &["line 2", "2 columns"]),
        ("a,b,1\nb,c,2\nc,d,2,5\n", &["line 3", "4 columns"]),
        ("a,b,1\nb,c,\n", &["line 2", "<weights=ignore>"]),
        ("a b 1e999\n", &["line 1", "infinite"]),
        ("a,b\n\"b,c\nc,d\n", &["line 2", "quote"]),
        ("a,b\nb,\"c\nc,d\nd,e\"\n", &["line 2", "quote"]),
        ("ann likes bo\nbo likes cy\n", &["line 1", "<target=3>"]),
        (
            "1 2 1082040961\n2 3 1082155839\n",
            &["times", "<weight_column=3>"],
        ),
        ("1 2 3 4\n2 3 4 5\n", &["<format=adjlist>"]),
        (
            "from,to,km,hours\na,b,3,4\n",
            &["km", "hours", "<weight_column>"],
        ),
        ("5 4\n0 1\n1 2\n2 3\n3 4\n", &["line 1", "<header=true>"]),
        ("source,target\n", &["empty", "<header=false>"]),
        ("# nothing\n", &["empty"]),
        ("a 1\nb {}\nb 0\n", &["line 2", "write_edgelist"]),
        ("a\nb\n", &["line 1", "<separator>"]),
        ("{\"nodes\": [{}, {}]}", &["JSON"]),
    ] {
        assert_refused(graph(text), mentions);
    }
}

#[test]
fn options_override_each_guess() {
    let read =
        |text, set: fn(&mut wasserbed_io::ReadOptions)| spelled(read_with(read_graph, text, set));
    assert_eq!(
        read("source,target\na,b\n", |o| o.header = Some(false)),
        "source>target a>b"
    );
    assert_eq!(read("x,y\na,b\n", |o| o.header = Some(true)), "a>b");
    assert_eq!(read("a,b c\n", |o| o.separator = Some(' ')), "a,b>c");
    assert_eq!(read("x y\na b\n", |o| o.skip_rows = Some(1)), "a>b");
    assert_eq!(read("a b -1\n", |o| o.ignore_weights = true), "a>b");
    assert_eq!(
        read("from,to,km,hours\na,b,3,4\n", |o| o.weight =
            Some("Hours".into())),
        "a>b=4"
    );
    assert_eq!(
        read("ann likes bo\n", |o| (o.source, o.target) =
            (Some("1".into()), Some("3".into()))),
        "ann>bo"
    );
    assert_eq!(read("p,q\na,b\n", |o| o.source = Some("q".into())), "b>a");
    assert_eq!(
        read("1 2 3\n", |o| o.format = Some(Format::AdjacencyList)),
        "1>2 1>3"
    );
    assert_refused(
        read_with(read_graph, "from,to\na,b\n", |o| {
            o.source = Some("x".into())
        }),
        &["<source>", "\"from\""],
    );
    assert_refused(
        read_with(read_graph, "a b\n", |o| o.format = Some(Format::Word2Vec)),
        &["<format>"],
    );
    let names = "table adjlist matrix mtx graphml gml pajek word2vec word2vec-binary npy parquet xlsx jsonl gexf";
    for name in names.split(' ') {
        assert_eq!(name.parse::<Format>().unwrap().to_string(), name);
    }
}

#[test]
fn networkx_and_konect_lists_are_understood() {
    assert_graphs(&[
        (
            "a b {'color': 'x, }', 'weight': np.float64(2.5)}\nb c {'weight': 3}\n",
            "a>b=2.5 b>c=3",
        ),
        ("a,b,{'weight': 2, 'k': (1, 2)}\nb,c,{}\n", "a>b=2 b>c=1"),
        ("1 2 {}\n", "1>2"),
        (
            "% bip unweighted\n1 1\n2 1\n",
            "left:1>right:1 left:2>right:1",
        ),
        ("% sym posweighted\n1 2 3 77\n", "1>2=3"),
    ]);
    assert!(graph("% asym unweighted\n1 2\n").unwrap().directed);
    assert!(!graph("% sym unweighted\n1 2\n").unwrap().directed);
    assert_refused(
        graph("a b {'weight': 1}\nb c {'weight': -1}\n"),
        &["line 2", "negative"],
    );
    assert_refused(graph("a b {'weight': 1}\nb c {'weig"), &["line 2"]);
}

#[test]
fn a_remedy_holds_its_settings_as_values() {
    use wasserbed_io::{Setting, SettingValue};

    let error = graph("a b 1700000000\nb c 1700000060\n").unwrap_err();
    let expected = [
        Setting::to("weight_column", SettingValue::Number(3.0)),
        Setting::word("weights", "ignore"),
    ];
    assert_eq!(
        Vec::from_iter(
            error
                .remedies()
                .iter()
                .flat_map(|it| it.settings().to_vec())
        ),
        expected
    );
    let ending = "; pass `weight_column = 3` to use it as weights; or leave weights out with `weights = ignore`";
    assert!(error.to_string().ends_with(ending), "{error}");
}
