//! Each version's own ways of saying things, and flaws that cost only their own part.

use insta::assert_snapshot;

use crate::infer::tests::check_document as check;

/// A resource whose one schema has these properties, beside `id`.
fn with_properties(version: &str, properties: &str) -> String {
    format!(
        "openapi: {version}
paths:
  /widgets:
    post: {{requestBody: &body {{content: {{application/json: {{schema: {{$ref: '#/components/schemas/Widget'}}}}}}}}}}
  /widgets/{{id}}:
    get: {{responses: {{200: *body, 4xx: {{}}}}}}
    put: {{requestBody: *body}}
    delete: {{}}
components:
  schemas:
    Text: {{type: string, $anchor: text}}
    Widget:
      properties:
        id: {{type: string}}
{properties}"
    )
}

#[test]
fn swagger() {
    let description = "
swagger: 2.0
host: acme.example
basePath: v1
securityDefinitions: {App: {type: oauth2, flow: application, tokenUrl: /token}}
paths:
  /widgets:
    post:
      parameters: [{in: formData, name: name, type: string, required: true}]
      responses: {201: {$ref: '#/responses/Widget'}}
    get:
      parameters:
        - {in: query, name: tags, type: array, items: {type: string}}
        - {in: query, name: ids, type: array, items: {type: integer}, collectionFormat: multi}
      responses: {200: {schema: {type: array, items: {$ref: '#/definitions/Widget'}}}}
  /widgets/{id}:
    get: {responses: {200: {$ref: '#/responses/Widget'}}}
    put: {parameters: [{in: body, name: body, schema: {$ref: '#/definitions/Widget'}}]}
    delete: {}
responses: {Widget: {schema: {$ref: '#/definitions/Widget'}}}
definitions: {Widget: {properties: {id: {type: integer}, name: {type: string}}}}";
    assert_snapshot!(check(description));
}

#[test]
fn four_spellings_of_nullable() {
    let properties = "
        a: {type: string, nullable: true}
        b: {type: string, x-nullable: true}
        c: {type: [string, 'null']}
        d: {anyOf: [{type: string}, {type: 'null'}]}";
    let [first, later @ ..] =
        ["3.0", "3.1.0", "'3.2.0'"].map(|version| check(&with_properties(version, properties)));
    assert_snapshot!(first);
    assert_eq!(later, [first.as_str(); 2]);
}

#[test]
fn json_schema_keywords() {
    let properties = "
        a: {$ref: '#/components/schemas/Text', readOnly: true}
        b: {$ref: '#text'}
        c: {type: integer, exclusiveMaximum: 10}
        d: {const: fixed}
        e: true
        f: {type: [string, integer]}
        g: {type: string, enum: [yes, 1.10, 2024-01-01], required: true}";
    assert_snapshot!(check(&with_properties("3.1.0", properties)));
}

#[test]
fn a_flaw_costs_only_its_attribute() {
    let properties = "        a: {$ref: '#/nowhere'}
        b: {type: strnig}
        c: {$ref: '#/components/schemas/Widget/properties/c'}
        d: {type: string}";
    assert_snapshot!(check(&with_properties("3.0.3", properties)));
}

#[test]
fn a_flaw_costs_only_its_operation() {
    let description = r##"{"openapi": "3.0.0", "paths": {
  "/bad": {"get": {"parameters": [{"$ref": "#/gone"}]}},
  "/good?view=all": {"get": {"responses": {"200": {}}}}}}"##;
    assert_snapshot!(check(description));
}

#[test]
fn many_warnings_fit_a_screen() {
    let properties: String = (0..500)
        .map(|n| format!("        p{n}: {{type: kind{n}}}\n"))
        .collect();
    let (_, report) = crate::infer::tests::infer(
        with_properties("3.0.3", &properties).as_bytes(),
        &Default::default(),
    )
    .unwrap();
    assert_eq!(report.warnings().len(), 500);
    assert_eq!(report.to_string().lines().count(), 6);
    assert!(report.to_string().contains("and 498 more like it"));
}

#[test]
fn placeholders_as_frameworks_write_them() {
    for (written, standard) in [
        (
            "/a/:id/b/<name>/<int:n>/<path:p>",
            "/a/{id}/b/{name}/{n}/{p*}",
        ),
        ("/a/{id:[0-9]{3}}/{n: int}.json", "/a/{id}/{n}.json"),
        (
            "/{a+}/{+b}/{*c}/{d:.*}/{e=**}/{f=*}",
            "/{a*}/{b*}/{c*}/{d*}/{e*}/{f}",
        ),
        (
            "/v1/{book.name=shelves/*/books/*}:move",
            "/v1/shelves/{shelf}/books/{book}:move",
        ),
        ("/a/{id}:stop/b:c/{x*}/{", "/a/{id}:stop/b:c/{x*}/{"),
    ] {
        assert_eq!(crate::spec::template::standard(written), standard);
    }
}

#[test]
fn the_bare_values_of_a_text_schema_keep_their_spelling() {
    let properties = "
        a: &a {type: string, enum: &all [TRUE, NULL, 0x1F, +1, .5, 1E3], default: TRUE}
        b: {<<: *a, title: Merged}
        c: {type: string, enum: *all}
        d: {type: [string, 'null'], enum: [False, Null]}
        e: {type: boolean, default: True}";
    let snapshot = check(&with_properties("3.1.0", properties));
    let spelled = snapshot
        .matches(r#"[TRUE, NULL, "0x1F", "+1", .5, "1E3"]"#)
        .count();
    assert_eq!(spelled, 3, "{snapshot}");
    for expected in ["values=[False]", "e: bool default\n"] {
        assert!(snapshot.contains(expected), "{snapshot}");
    }
}
