//! Items and their classes.

use wasserbed_io::read_labels;

use crate::support::*;

#[test]
fn labels_read_in_every_layout() {
    let expected = [("007".into(), "1".into()), ("x".into(), "2".into())];
    for text in [
        "007 1\nx 2\n",
        "node,class\n007,1\nx,2\n",
        "Group;Size;Id\n1;5;007\n2;6;x\n",
        "id,target\n007,1\nx,2\n",
    ] {
        assert_eq!(
            read(read_labels, text).expect(text).rows,
            expected,
            "{text:?}"
        );
    }
    assert_refused(read(read_labels, "a 1\nb 2\nc\n"), &["line 3"]);
}
