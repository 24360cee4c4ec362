//! Encodings and notations that must make no difference, and files that are no description at all.

use serde_json::{Value, json};

use crate::document::{Position, locate, parse};
use crate::infer::tests::infer;

fn tree(text: &str) -> Value {
    parse(text.as_bytes()).unwrap().tree
}

#[test]
fn encodings_give_the_same_tree_and_positions() {
    for text in ["a:\n  é: [1, x]\n", "{\"a\":\n{ \"é\": [1, \"x\"]}}"] {
        let marked = format!("\u{feff}{text}");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        let files = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(parse(&file).unwrap().tree, json!({"a": {"é": [1, "x"]}}));
            assert_eq!(
                locate(&file, &["/a/é", "/a/é/absent"]),
                [Position { line: 2, column: 3 }; 2]
            );
        }
    }
}

#[test]
fn other_encodings_are_refused_where_they_go_wrong() {
    let files: [(&[u8], &str); 4] = [
        (b"a:\n  b: caf\xe9\n", "2:9"),
        (b"a\0:\0 \x001\0", "1:2"),
        (b"\xff\xfe\0\0a\0\0\0", "1:1"),
        (b"\xff\xfea\0\0\xd8:\0", "1:2"),
    ];
    for (file, position) in files {
        let error = parse(file).unwrap_err();
        assert_eq!(error.position.to_string(), position);
        assert!(error.message.ends_with("save it as UTF-8"));
    }
}

#[test]
fn yaml_anchors_merge_keys_and_exact_numbers() {
    let parsed = tree(
        "base: &base {a: 1, b: 2}\n200: {<<: *base, b: 3}\n\
         big: 18446744073709552001\nhex: 0x10\nzip: 007",
    );
    assert_eq!(parsed["200"], json!({"a": 1, "b": 3}));
    assert_eq!(parsed["big"].to_string(), "18446744073709552001");
    assert_eq!(
        (&parsed["hex"], &parsed["zip"]),
        (&json!(16), &json!("007"))
    );
    assert_eq!(
        parse(b"a:\n  - {b: 1, b: 2}").unwrap().duplicates,
        ["/a/0/b"]
    );
}

#[test]
fn yaml_that_closes_a_brace_under_its_key() {
    let text = "a:\n  text: |\n    x: {\n  b: {\n    c: \"}\"\n  }\n  d: 1\n";
    assert_eq!(
        tree(text),
        json!({"a": {"text": "x: {\n", "b": {"c": "}"}, "d": 1}})
    );
    assert_eq!(
        locate(text.as_bytes(), &["/a/d"]),
        [Position { line: 7, column: 3 }]
    );
}

#[test]
fn a_quoted_merge_key_is_an_ordinary_key() {
    assert_eq!(
        tree("'<<': {a: 1}\n<<: {b: 2}"),
        json!({"<<": {"a": 1}, "b": 2})
    );
}

#[test]
fn json_with_comments_and_trailing_commas() {
    assert_eq!(
        tree("// note\n{\"a\": [1, /* two */ \"//,]\",],}"),
        json!({"a": [1, "//,]"]})
    );
    let exact = "[0.1000000000000000000001,18446744073709551617]";
    assert_eq!(tree(&format!("/**/{exact}")).to_string(), exact);
    let text = "/* é */ {\"a\": 0,\n\"a\": [1, {\"b/\": 2},]}";
    let found = locate(text.as_bytes(), &["/a/1/b~1", "/a/7", "/b"]);
    let found = Vec::from_iter(found.iter().map(Position::to_string));
    assert_eq!(found, ["2:11", "2:1", "1:1"]);
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = infer(text.as_bytes(), &Default::default()).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn what_is_no_description_is_named() {
    for (text, cause) in [
        (" \n", "api.yaml:1:1: the file is empty"),
        ("# only a comment", "the file is empty"),
        ("<!DOCTYPE html><p>", "HTML"),
        (
            "{\"openapi\": \"3.0.0\",\n \"paths\": {",
            "api.yaml:2:11: the file is cut off",
        ),
        ("openapi: 3.0.0\ninfo: {title: \"Ac", "may be cut off"),
        (
            "{\"info\": {\"_postman_id\": \"1\"}, \"item\": []}",
            "Postman collection",
        ),
        (
            "openapi: 3.0.0\npaths:\n  /a: {$ref: '#/components/pathItems/a'}\n  \
             /b:\n    summary: Li",
            "api.yaml:5:5: the file seems to be cut off here: it lacks 1 of the 1 components",
        ),
        (
            "a: 1\n<<<<<<< HEAD\nb: 2\n",
            "api.yaml:2:1: this is a marker of an unresolved merge",
        ),
        ("```yaml\nopenapi: 3.0.0\n```\n", "Markdown fence"),
        (
            "version https://git-lfs.github.com/spec/v1\nsize 1\n",
            "Git LFS pointer",
        ),
        ("tfgen: 1\nopenapi: api.yaml", "this is a tfgen.yaml"),
        ("openapi: 4.0.0", "version `4.0.0` is not supported"),
        ("name: other", "no `openapi` or `swagger` key"),
        ("a: 1\n---\nb: 2", "more than one YAML document"),
        ("// a\n{\"a\": [1", "2:8: the file is cut off"),
        ("{\"a\": 1\n \"b\": [2]}", "invalid JSON: expected comma"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn aliases_and_nesting_have_limits() {
    let bomb: String = (1..12)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)))
        .collect();
    let bomb = format!("a0: &a0 x\n{bomb}");
    assert_refused(&bomb, "aliases expand past the limit");
    for text in [
        "[".repeat(100_000),
        "[".repeat(200) + &"]".repeat(200),
        format!("a: {}", "[".repeat(100_000)),
        "- ".repeat(100_000),
    ] {
        assert_refused(&text, "deeper than the limit");
    }
}

#[test]
fn json_is_known_to_be_cut_off_wherever_that_happens() {
    let text = r#"{"a": [-1.5e3, true, null], /* b */ "c\u00e9\n": {"d}": "e"}}"#;
    for end in 1..text.len() {
        let error = parse(&text.as_bytes()[..end]).unwrap_err();
        assert_eq!(error.code, "cut-off", "{}: {error:?}", &text[..end]);
    }
}

#[test]
fn damaged_bytes_never_panic() {
    let mut rng = fastrand::Rng::with_seed(4);
    let samples = [
        "a: &x\n  - {b: 'é', c: [1, 2]}\n  - |\n    t\nd: {<<: *x\n}\n",
        "{\"a\\u00e9\": [1e5, /*é*/ \"\\\"é\",], // é\n}",
    ];
    for _ in 0..3_000 {
        let mut bytes = samples[rng.usize(..2)].as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            if rng.bool() {
                bytes.insert(at, bytes[from])
            } else {
                bytes.remove(at);
            }
        }
        let position =
            parse(&bytes).map_or_else(|error| error.position, |_| locate(&bytes, &["/a/0/c"])[0]);
        assert!(position.line >= 1 && position.line <= bytes.len() + 1);
    }
}
