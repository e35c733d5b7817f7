//! Text as ASCII. One other letter would make Python take two or four bytes for each of the page's,
//! and marimo limits that size.

pub(super) fn json(text: &str) -> String {
    spelt(text, |letter| {
        let mut units = [0; 2];
        let units = letter.encode_utf16(&mut units).iter();
        units.map(|unit| format!("\\u{unit:04x}")).collect()
    })
}

pub(super) fn html(text: &str) -> String {
    spelt(text, |letter| format!("&#{};", u32::from(letter)))
}

fn spelt(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut ascii = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter.is_ascii() {
            true => ascii.push(letter),
            false => ascii += &spell(letter),
        }
    }
    ascii
}
