//! What JSON and YAML would silently make of a description.

use crate::infer::tests::infer;

fn warnings(text: &str) -> String {
    let (_, report) = infer(text.as_bytes(), &Default::default()).unwrap();
    report.in_full()
}

#[test]
fn a_json_key_that_is_given_twice_has_its_place() {
    for comment in ["", "/* a: b */"] {
        let text = format!(
            r#"{{"openapi": "3.0.3", "x-a": ["b\":", {{"c": 1,{comment}
            "\u0063": 2}}], "paths": {{"/a": {{"get": {{}}}}}}}}"#
        );
        let said = warnings(&text);
        assert!(
            said.contains("api.yaml:2:13: this key is given twice"),
            "{said}"
        );
    }
}

#[test]
fn an_unquoted_reference_has_its_place() {
    let text = "openapi: 3.0.3
paths:
  /a:
    get:
      responses:
        200:
          $ref: #/components/responses/A
";
    let said = warnings(text);
    assert!(
        said.contains("api.yaml:7:11: this `$ref` has no value"),
        "{said}"
    );
    let flow = "openapi: 3.0.3\npaths:\n  /a: {$ref: #/a}\ninfo:\n  title: A\n";
    let error = crate::document::parse(flow.as_bytes()).unwrap_err();
    assert_eq!(error.position.line, 3);
    assert!(error.message.contains("in quotes"), "{}", error.message);
}
