use anyhow::anyhow;
use insta::assert_snapshot;

use super::{Diagnostic, Place};
use crate::source::Source;

/// What a user sees of an error at `pointer`, or of the syntax error if the text has one.
fn shown(text: &str, pointer: &str) -> String {
    let source = Source::new("a.yaml", text.into());
    let wrong = Diagnostic::new("wrong", "no").at(&Place::new(&source, pointer));
    source.parse().err().unwrap_or(wrong).render("error")
}

#[test]
fn errors_keep_their_places_and_hints_inside_anyhow() {
    let source = Source::new("a.yaml", "a:\n  bee: 1\n".into());
    let placed = Diagnostic::new("first", "one\x1b[2J").at(&Place::new(&source, "/a/bee"));
    let listing = Diagnostic::new("second", "two").details("  x\n  y");
    let error = Diagnostic::refuse([placed.hint("mend it"), listing]).unwrap_err();
    let error = Diagnostic::from(anyhow!(error).context("cannot go on"));
    assert_snapshot!(error.render("error"), @r"
    error: a.yaml:2:3: cannot go on: one [2J [first]
      2 |   bee: 1
        |   ^^^
      hint: mend it
    error: two [second]:
      x
      y
    ");
}

#[test]
fn the_mark_is_under_its_word_after_wide_and_invisible_characters() {
    assert_snapshot!(shown("{\"日本\":\t\"\u{202e}\", \"b\": 1}", "/b"), @r#"
    error: a.yaml:1:13: no [wrong]
      1 | {"日本": "�", "b": 1}
        |               ^^^
    "#);
}

#[test]
fn a_long_line_is_shown_in_part() {
    let filler = "é".repeat(100_000);
    let text = format!(r#"{{"a":"{filler}","b":1,"c":"{filler}"}}"#);
    let shown = shown(&text, "/b");
    assert!(shown.contains(r#"é","b":1,"#), "{shown}");
    assert!(shown.chars().count() < 250, "{shown}");
}

#[test]
fn a_line_that_may_hold_a_secret_is_not_shown() {
    for (text, pointer) in [
        ("tfgen: 1\ntests: {a: {pin: hunter2}}", "/tests/a"),
        ("tfgen: 1\ntests:\n  a: {pin: hunter2]", ""),
        ("tfgen: 1\ntsets: {a: {password: hunter2}}", "/tsets"),
        ("openapi: https://me:hunter2@a.test/a.yaml", "/openapi"),
        ("{\"pin\": \"hunter2\"]", ""),
        ("pin: hunter2", ""),
        ("tfgen: 1\napi_token: {fallback: hunter2}", "/api_token"),
        (
            "tfgen: 1\nAuthorization: [Bearer hunter2]",
            "/Authorization",
        ),
        (
            "tfgen: 1\nsettings:\n  pin:\n    a: 1\n    fallbak: hunter2",
            "/settings/pin/fallbak",
        ),
        ("tfgen: 1\nheaders:\n  X-Pin: {tenant} hunter2", ""),
    ] {
        let shown = shown(text, pointer);
        assert!(!shown.contains("hunter2"), "{shown}");
    }
    assert!(shown("tfgen: 1\na: {pin: 1]", "").contains("2 | a: {pin: 1]"));
    assert!(shown("tfgen: 1\na: 1\ntests: {}", "/a").contains("2 | a: 1"));
}
