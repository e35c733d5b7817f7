//! Rows whose two items are not the first two cells, or are not written alike.

use wasserbed_io::{ReadOptions, SettingValue};

use crate::support::*;

/// Holds a refusal's first `settings` to be `advised`, and reads the file again with them.
#[track_caller]
fn followed(text: &str, advised: &[&str]) -> String {
    let error = graph(text).expect_err(text);
    let mut options = ReadOptions::default();
    for (setting, advised) in error.remedies()[0].settings().iter().zip(advised) {
        let value = setting.value.as_ref().map(SettingValue::to_string);
        assert_eq!(
            format!("{}={}", setting.name, value.as_deref().unwrap()),
            *advised,
            "{error}"
        );
        match setting.name {
            "source" => options.source = value,
            _ => options.target = value,
        }
    }
    spelled(read_named(read_graph, "data", text, &options))
}

#[test]
fn the_advice_on_triples_links_heads_to_tails() {
    for (text, expected) in [
        (
            "oak\tis_a\ttree\ntree\tis_a\tplant\n",
            "oak>tree tree>plant",
        ),
        ("<a> <p> <b> .\n<b> <p> <c> .\n", "<a>><b> <b>><c>"),
        (
            "00260881 _hypernym 00260622\n01332730 _part 03122748\n",
            "00260881>00260622 01332730>03122748",
        ),
        (
            "1 likes 2\n2 likes 3\n3 likes 1\n1 likes 3\n",
            "1>2 2>3 3>1 1>3",
        ),
    ] {
        assert_eq!(followed(text, &["target=3"]), expected);
    }
    let triples = "oak is_a tree\ntree is_a plant\n";
    assert_refused(
        read_with(read_graph, triples, |o| o.ignore_weights = true),
        &["<target=3>"],
    );
    assert_eq!(
        spelled(read_with(read_graph, triples, |o| o.target = Some("2".into()))),
        "oak>is_a tree>is_a"
    );
    assert_refused(graph("ann likes tea\n"), &["<target=3>"]);
    let ties = "ann bo friend\nbo cy foe\n";
    assert_refused(graph(ties), &["<weights=ignore>"]);
    let ignored = read_with(read_graph, ties, |o| o.ignore_weights = true);
    assert_eq!(spelled(ignored), "ann>bo bo>cy");
}

#[test]
fn the_advice_on_times_links_the_items_after_them() {
    for (text, expected) in [
        (
            "1385982020 1 2\n1385982040 2 3\n1385982060 4 5\n",
            "1>2 2>3 4>5",
        ),
        ("1385982021 11 12\n1385982047 12 13\n", "11>12 12>13"),
        ("1385982040000,a,b\n1385982020000,b,c\n", "a>b b>c"),
        (
            "20 11 12\n20 12 13\n40 11 13\n80 13 14\n",
            "11>12 12>13 11>13 13>14",
        ),
        (
            "31220\t11\t12\t3B\t3B\n31240\t12\t13\t3B\tTeachers\n31260\t11\t13\t3B\tTeachers\n",
            "11>12 12>13 11>13",
        ),
        (
            "20 11 12 5 5\n40 12 13 5 6\n60 11 13 5 6\n",
            "11>12 12>13 11>13",
        ),
        (
            "1385982020 11 12 0.5\n1385982040 12 13 2\n",
            "11>12=0.5 12>13=2",
        ),
        ("2024-01-31T10:00,1,2\n2024-01-31T10:05,2,3\n", "1>2 2>3"),
    ] {
        assert_eq!(followed(text, &["source=2", "target=3"]), expected);
    }
    for (text, expected) in [
        ("1 a b\n1 b c\n2 a c\n", "a>b=1 b>c=1 a>c=2"),
        ("0.5 1 2\n0.75 2 3\n", "1>2=0.5 2>3=0.75"),
    ] {
        assert_eq!(followed(text, &["source=2", "target=3"]), expected);
    }
    let as_items = read_with(read_graph, "1385982020 1 2\n", |o| {
        o.source = Some("1".into())
    });
    assert_eq!(spelled(as_items), "1385982020>1=2");
}

#[test]
fn edges_that_only_resemble_those_are_read() {
    assert_graphs(&[
        ("1 2 3\n2 3 1\n3 4 2\n4 5 1\n", "1>2=3 2>3=1 3>4=2 4>5=1"),
        (
            "10 20 30\n20 30 20\n30 40 5\n40 10 1\n",
            "10>20=30 20>30=20 30>40=5 40>10=1",
        ),
        ("1385982020 1385982040 2\n", "1385982020>1385982040=2"),
        ("1,tea,2\n2,jam,1\n2,tea,1\n", "1>tea=2 2>jam=1 2>tea=1"),
        ("t,x,y\n1,5,6\n2,6,7\n", "5>6 6>7"),
        ("t,i,j\n20,1,2\n40,2,3\n", "1>2 2>3"),
    ]);
}

#[test]
fn sorted_ids_with_weights_are_no_times() {
    for text in [
        "100 1 5\n100 2 3\n200 1 4\n200 3 2\n300 2 3\n300 4 1\n400 1 2\n500 3 5\n",
        "20 1 5\n40 2 3\n60 3 1\n",
        "100 11 12\n200 12 13\n300 13 11\n",
        "1000000001 7 5\n1000000002 5 3\n1000000003 3 4\n",
        "1000000001 7 25\n1000000002 8 130\n1000000007 9 41\n",
        "20 11 12\n40 12 12\n60 13 11\n",
    ] {
        let edges = text
            .lines()
            .map(|row| row.replacen(' ', ">", 1).replace(' ', "="));
        assert_graphs(&[(text, &Vec::from_iter(edges).join(" "))]);
    }
}

#[test]
fn columns_of_ids_are_linked_where_the_first_two_are_no_pair() {
    assert_graphs(&[
        (
            "timestamp,visitorid,event,itemid\n5,1,view,7\n6,2,view,7\n",
            "1>7 2>7",
        ),
        (
            "timestamp,visitorid,event,itemid,transactionid\n5,1,view,7,\n6,2,buy,7,9\n",
            "1>7 2>7",
        ),
        (
            "timestamp,customer,product\n5,ann,tea\n6,bo,tea\n",
            "ann>tea bo>tea",
        ),
        (
            "review_id,user_id,business_id,stars\nr1,u1,b1,5\nr2,u1,b2,3\n",
            "u1>b1=5 u1>b2=3",
        ),
        (
            "review_id,date,user_id,business_id\nr1,May,u1,b1\nr2,May,u1,b2\n",
            "u1>b1 u1>b2",
        ),
        ("order_id,customer_id,product_id\n1,5,7\n2,5,8\n", "5>7 5>8"),
        (
            "id,user_id,movie_id,stars\n1,5,7,2\n2,5,8,3\nTotal,,,5\n",
            "5>7=2 5>8=3",
        ),
        ("id,user_id,movie_id\n1,5,7\n2,5,8\n", "5>7 5>8"),
        (
            "movieId,title,userId,rating\n7,Up,1,4\n7,Up,2,3\n8,Jaws,1,5\n",
            "7>1=4 7>2=3 8>1=5",
        ),
    ]);
    for text in [
        "review_id,user_id,wine_id\nr1,u1,w1\nr2,u1,w2\n",
        "date,user_id,wine_id,cask_id\nMay,u1,w1,c\nMay,u1,w2,c\n",
    ] {
        assert_eq!(followed(text, &["source=2", "target=3"]), "u1>w1 u1>w2");
    }
}

#[test]
fn the_first_two_columns_are_linked_where_they_may_be_a_pair() {
    assert_graphs(&[
        ("emp_id,manager_id,project_id\n2,1,7\n3,1,8\n", "2>1 3>1"),
        ("id,parent_post_id,user_id\n2,1,7\n3,1,8\n", "2>1 3>1"),
        ("order_id,product_id,user_id\n1,5,7\n1,6,7\n", "1>5 1>6"),
        ("customer_id,movie_id,genre_id\n1,5,7\n2,5,7\n", "1>5 2>5"),
        (
            "user_id,product,store_id\n1,tea,7\n2,jam,7\n",
            "1>tea 2>jam",
        ),
        ("userId,title,movieId\n1,Up,7\n1,Jaws,8\n", "1>Up 1>Jaws"),
    ]);
}

#[test]
fn an_edge_is_no_header() {
    for text in [
        "userId:99,movieId:1\nuserId:98,movieId:2\nuserId:98,movieId:3\n",
        "gene:TP53,disease:cancer\ngene:BRCA1,disease:anaemia\n",
        "user:ann,item:tea\nuser:bo,item:jam\n",
        "user_1,item_1\nuser_2,item_2\n",
        "Gary Player,Toy Story\nAnn Lee,Toy Story\n",
        "plant,book\ntree,leaf\nleaf,plant\n",
        "order_id,customer_id\ncart_id,shop_id\n",
    ] {
        let edges = text.trim().replace(',', ">").replace('\n', " ");
        assert_graphs(&[(text, &edges)]);
    }
    for header in [
        "user_id,wine_id",
        "tasterId,wineId",
        "Customer,Wine ID",
        "customer_name,product_name",
        "user_id:token,wine_id:token",
    ] {
        assert_graphs(&[(&format!("{header}\nu1,w1\nu2,w1\n"), "u1>w1 u2>w1")]);
    }
}

#[test]
fn ids_that_pandas_made_floats_at_one_end_are_whole() {
    assert_graphs(&[
        ("source,target\n1,2.0\n2,3.0\n", "1>2 2>3"),
        (
            "source,target,weight\n1.0,2,0.5\n2.0,-3,2.0\n",
            "1>2=0.5 2>-3=2",
        ),
        ("from;to\n1;2,0\n2;30,0\n", "1>2 2>30"),
        ("from,to\nroot,7.00\n007,7.00\n7,1.00\n", "root>7 007>7 7>1"),
    ]);
}

#[test]
fn floats_that_split_no_item_stay_as_written() {
    assert_graphs(&[
        ("1.0,2.0\n2.0,3.0\n", "1.0>2.0 2.0>3.0"),
        ("1.0,1.0.1\n2.0,1.0\n", "1.0>1.0.1 2.0>1.0"),
        ("1.0,1.0.1\n2.0,1\n", "1.0>1.0.1 2.0>1"),
        ("from,to\nann,1.0\n7,2.0\n", "ann>1.0 7>2.0"),
        ("userId,movieId\n1,1.0\n2,1.0\n", "1>1.0 2>1.0"),
        ("from,to\n1.0,1.5\n2.0,1.0\n", "1.0>1.5 2.0>1.0"),
        ("from,to\n1,1.0\n2,1.5\n", "1>1.0 2>1.5"),
        ("from,to\n7,007.0\n", "7>007.0"),
    ]);
}

#[test]
fn a_list_is_no_item() {
    for list in [
        "['ann', 'bob']",
        "['ann']",
        "[\"\"a\"\"]",
        "[1, 2]",
        "[1 2]",
        "[]",
        "{'a', 'b'}",
        "{a,b}",
    ] {
        let text = format!("source,target\np,q\nq,\"{list}\"\n");
        assert_refused(graph(text), &["line 3", "a list", "explode"]);
    }
    for item in [
        "(0, 1)",
        "('a', 'b')",
        "[deleted]",
        "[Na+].[Cl-]",
        "Up [2009]",
    ] {
        assert_graphs(&[(
            &format!("source,target\np,\"{item}\"\n"),
            &format!("p>{item}"),
        )]);
    }
}

#[test]
fn a_failed_formula_is_no_item() {
    for error in ["#N/A", "#REF!", "#DIV/0!", "#NV"] {
        assert_refused(
            graph(format!("from,to\na,b\nb,{error}\n")),
            &["line 3", error],
        );
        assert_refused(
            graph(format!("from,to\na,b\n{error},b\n")),
            &["line 3", error],
        );
    }
    assert_refused(graph("#N/A,b\nb,c\n"), &["line 1", "#N/A"]);
    assert_refused(graph("a: b #N/A\nb: a\n"), &["line 1", "#N/A"]);
}

#[test]
fn two_spellings_of_an_accent_are_one_item() {
    let (one, other) = ("Zu\u{308}rich", "Z\u{FC}rich");
    for text in [
        format!("{one},Bern\nBern,{other}\n"),
        format!("{one}: Bern\nBern: {other}\n"),
        format!("*Vertices 2\n1 \"{one}\"\n2 Bern\n*Edges\n1 2\n2 1\n"),
        format!(
            "<graphml><graph><edge source='{one}' target='Bern'/>\
             <edge source='Bern' target='{other}'/></graph></graphml>"
        ),
    ] {
        assert_graphs(&[(&text, &format!("{other}>Bern Bern>{other}"))]);
    }
    let mut rows = graph("a b\nb c\n").unwrap();
    rows.labels = [one, "Bern", other].map(String::from).into();
    assert_eq!(
        spelled(Ok(rows.in_normal_form())),
        format!("{other}>Bern Bern>{other}")
    );
}
