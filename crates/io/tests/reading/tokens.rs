//! Tokens other than Unicode's words.

use wasserbed_io::{Cut, Token, is_segmented, quote};

fn tokens(cut: Cut, text: &str, lowercase: bool) -> String {
    let mut tokens = Vec::new();
    cut.tokenize(text, lowercase, |token| {
        tokens.push(match token {
            Token::Word(word) => word.to_owned(),
            Token::SentenceEnd => "|".into(),
        });
    });
    tokens.join("/")
}

#[test]
fn words_that_spaces_have_split_stay_whole() {
    for text in [
        "我们 在 北京 大学 学习 音乐",
        "我们 用 python 和 t恤 在 3月 唱 卡拉ok",
        "私 は 東京 で コンピューター を 食べる 人々 です",
        "นักเรียน ไป มหาวิทยาลัย เพื่อ เรียน ประวัติศาสตร์ และ ดนตรี",
        "ນັກຮຽນ ໄປ ໂຮງຮຽນ ທຸກ ມື້",
        "សិស្ស ទៅ សាកលវិទ្យាល័យ រៀន ប្រវត្តិសាស្ត្រ",
        "ကျောင်းသား တက္ကသိုလ် သို့ သွား သည်",
    ] {
        assert_eq!(is_segmented(text), Some(true), "{text}");
        for gap in [" ", "\t", "\u{3000}", "\u{200B}"] {
            let spaced = text.replace(' ', gap);
            assert_eq!(is_segmented(&spaced), Some(true), "{spaced}");
            assert_eq!(
                tokens(Cut::SegmentedWords, &spaced, true),
                text.replace(' ', "/")
            );
        }
    }
    assert_eq!(
        tokens(
            Cut::SegmentedWords,
            "“北京” ， 你好 。 再见！Well-known",
            true
        ),
        "北京/你好/|/再见/|/well/known"
    );
}

#[test]
fn text_without_spaces_is_cut_by_dictionaries() {
    for words in [
        "我们/在/上海/学习/音乐",
        "我们/用/python/写/程序",
        "私/は/東京/で/コンピューター/を/使う",
        "นักเรียน/ไป/มหาวิทยาลัย",
        "ນັກຮຽນ/ໄປ/ໂຮງຮຽນ",
        "សិស្ស/ទៅ/សាលារៀន",
        "ကျောင်းသား/တက္ကသိုလ်",
    ] {
        assert_eq!(tokens(Cut::Words, &words.replace('/', ""), true), words);
    }
    assert_eq!(
        tokens(Cut::Words, "你好，世界。再见", true),
        "你好/世界/|/再见"
    );
    assert_eq!(tokens(Cut::Words, "なか\u{3099}ら", true), "ながら");
    assert_eq!(tokens(Cut::Characters, "学习音乐", true), "学/习/音/乐");
    let long = tokens(Cut::Words, &"我们在上海学习音乐".repeat(5000), true);
    assert!(long == ["我们/在/上海/学习/音乐"; 5000].join("/"));
}

#[test]
fn spaces_between_phrases_or_round_names_are_no_split() {
    for text in [
        "我们在北京大学学习音乐。",
        "你好，世界。\n再见\n谢谢",
        "床前明月光 疑是地上霜\n举头望明月 低头思故乡",
        "我们用 Python 和 Rust 写 GPU 程序",
        "今日は晴れです。 明日は雨が降るでしょう。",
        "นักเรียนไปมหาวิทยาลัย เพื่อเรียนประวัติศาสตร์ และเล่นดนตรีกับเพื่อน ใน ปี 2560",
        "ນັກຮຽນໄປໂຮງຮຽນທຸກມື້ ແລະກັບບ້ານຕອນແລງ",
        "សិស្សទៅសាកលវិទ្យាល័យ ដើម្បីរៀនប្រវត្តិសាស្ត្រខ្មែរ",
        "ကျောင်းသားများသည် တက္ကသိုလ်သို့ နေ့တိုင်းသွားကြသည်",
    ] {
        assert_eq!(is_segmented(text), Some(false), "{text}");
    }
    for text in [
        "",
        "plain words",
        "한국어 단어 हिंदी",
        "the films of Akira Kurosawa (黒澤 明) are shown all over the world",
    ] {
        assert_eq!(is_segmented(text), None, "{text}");
    }
}

#[test]
fn spaces_and_commas_keep_tokens_whole_and_end_sentences_at_lines() {
    let clicks = "SKU-RED-0\t/shop/a.html?x=1  É.\r\n\n\u{FEFF}a,b";
    assert_eq!(
        tokens(Cut::Spaces, clicks, false),
        "SKU-RED-0//shop/a.html?x=1/É./|/a,b"
    );
    assert_eq!(tokens(Cut::Spaces, "SKU-É-0 SKU-1", true), "sku-é-0/sku-1");
    let baskets = "whole milk, \"nuts, salted\",12\" pizza,,,\n,,\n#1 tea. Green,\"a \"\"b\"\"\"\n";
    assert_eq!(
        tokens(Cut::Commas, baskets, false),
        "whole milk/nuts, salted/12\" pizza/|/#1 tea. Green/a \"b\"/|"
    );
}

#[test]
fn a_message_shows_marks_and_spells_out_what_is_invisible() {
    for label in [
        "हिंदी",
        "น้ำ",
        "مَرْحَبًا",
        "می\u{200C}خواهم",
        "e\u{301}",
        "❤\u{FE0F}",
        r"a\b",
    ] {
        assert_eq!(quote(label), format!("\"{label}\""));
    }
    assert_eq!(
        quote("a\u{200D}\t\u{1B}\u{A0}\u{202E}\u{FEFF}"),
        r#""a\u{200d}\t\u{1b}\u{a0}\u{202e}\u{feff}""#
    );
}
