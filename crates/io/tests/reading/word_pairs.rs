//! Pairs of words with a score.

use wasserbed_io::read_word_pairs;

use crate::support::*;

#[test]
fn word_pairs_read_in_every_layout() {
    let expected = [
        ("Tiger".into(), "cat".into(), 7.35),
        ("old".into(), "new".into(), -1.5),
    ];
    for text in [
        "Tiger\tcat\t7.35\r\nold\tnew\t-1.5\r\n",
        "# notes\nTiger cat 7.35\nold new -1.5\n",
        "Word 1,Word 2,Human (mean),1,2\nTiger,cat,7.35,7,8\nold,new,-1.5,1,2\n",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\nTiger\tcat\tN\t7.35\t4\nold\tnew\tA\t-1.5\t2\n",
        "Tiger\tcat\tN\t7.35\tNONE\nold\tnew\tA\t-1.5\tANTONYMS\n",
        "t\tTiger\tcat\t7.35\ni\told\tnew\t-1.5\n",
        "7.35;Tiger;cat\n-1.5;old;new\n",
        ",word1,word2,similarity\n0,Tiger,cat,7.35\n1,old,new,-1.5\n",
    ] {
        assert_eq!(
            read(read_word_pairs, text).expect(text).pairs,
            expected,
            "{text:?}"
        );
    }
    assert_refused(read(read_word_pairs, "a b\nb c\n"), &["line 1", "score"]);
    assert_refused(
        read(read_word_pairs, "a b 1\nb c NaN\n"),
        &["line 2", "NaN"],
    );
}
