#[path = "../../generator/src/infer/tests/shorthand.rs"]
mod shorthand;

use axum::http::Request;
use axum::http::header::CONTENT_TYPE;
use serde_json::{Value as Json, json};
use tfgen_generator::document;
use tfgen_generator::pipeline::{self, Resolved};

use super::Mock;

/// A description in the tests' shorthand, with the corrections of a `tfgen.yaml`.
pub(crate) fn resolve(description: &str, corrections: &str) -> Resolved {
    resolve_document(&shorthand::expand(description), corrections)
}

fn resolve_document(document: &Json, corrections: &str) -> Resolved {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("api.json"), document.to_string()).unwrap();
    let config = folder.path().join("tfgen.yaml");
    let text = format!("tfgen: 1\nopenapi: api.json\n{corrections}");
    std::fs::write(&config, text).unwrap();
    let (options, mut report) = Default::default();
    pipeline::run(config.to_str().unwrap(), &options, &mut report).unwrap()
}

/// Starts a mock, and returns what sends to it.
fn start(description: &str, corrections: &str) -> impl Fn(&str) -> (u16, Json) + use<> {
    let mock = Mock::new(Box::leak(Box::new(resolve(description, corrections))));
    move |line| send_to(&mock, line)
}

/// Sends `METHOD /path?query BODY`. A body that is not JSON goes as a form.
fn send_to(mock: &Mock<'_>, line: &str) -> (u16, Json) {
    let mut words = line.splitn(3, ' ');
    let [method, target, body] = [(); 3].map(|()| words.next().unwrap_or_default());
    let media_type = if body.starts_with(['{', '[']) {
        "application/json"
    } else {
        "application/x-www-form-urlencoded"
    };
    let request = Request::builder().method(method).uri(target);
    let request = request.header(CONTENT_TYPE, media_type);
    let answer = mock.respond(&request.body(body.to_owned().into()).unwrap());
    let json = answer.body().parse().unwrap_or_default();
    (answer.status().as_u16(), json)
}

const WIDGETS: &str = "
POST /widgets: {in: {data!: New}, out: {data: Widget}, status: 201}
GET /widgets: {out: {total: integer, widgets: [Widget]}, query: {limit: {$: {type: integer, maximum: 9}}}}
GET /widgets/{id}: {out: {data: Widget}, path: {id: integer}}
PUT /widgets/{id}: {in: {data!: New}, out: {data: Widget}}
DELETE /widgets/{id}: {query: {confirm!: boolean}}
CRUD /widgets/{id}/parts/{name}: {read: {name!: string, size: integer, note: string}, update: {size: integer}}
New: {label!: string, note: string, admin: boolean}
Widget: {id: integer, label: string, note: string, is_admin: boolean}";

#[test]
fn objects_live_and_answers_have_their_envelopes() {
    let send = start(WIDGETS, "");
    let created = send(
        r#"POST /widgets {"data": {"label": "a", "note": "b", "admin": true, "id": 9, "x": 1}}"#,
    );
    let widget = json!({"id": 1, "label": "a", "note": "b", "is_admin": true});
    assert_eq!(created, (201, json!({"data": widget})));
    assert_eq!(
        send("GET /widgets").1,
        json!({"total": 1, "widgets": [widget]})
    );

    send(r#"PUT /widgets/1 {"data": {"label": "c"}}"#);
    assert_eq!(
        send("GET /widgets/1").1,
        json!({"data": {"id": 1, "label": "c"}})
    );

    let part = r#"/parts {"name": "a b", "note": "kept"}"#;
    assert_eq!(send(&format!("POST /widgets/2{part}")).0, 404);
    assert_eq!(send(&format!("POST /widgets/1{part}")).0, 200);
    assert_eq!(send(&format!("POST /widgets/1{part}")).0, 409);
    let patched = send(r#"PATCH /widgets/1/parts/a%20b {"size": 2}"#);
    assert_eq!(patched.1, json!({"name": "a b", "size": 2, "note": "kept"}));

    assert_eq!(send("DELETE /widgets/1?confirm=true"), (204, Json::Null));
    assert_eq!(send("GET /widgets/1").0, 404);
    assert_eq!(send("GET /widgets/1/parts/a%20b").0, 404);
}

#[test]
fn a_request_that_breaks_the_description_is_refused() {
    let send = start(WIDGETS, "");
    #[rustfmt::skip]
    let table = [
        (r#"POST /widgets {"label": "a"}"#, 400, "the body is invalid: `data` is required"),
        (r#"POST /widgets {"data": {"label": 1}}"#, 400, "the body is invalid: `data.label` must be a string"),
        ("POST /widgets {", 400, "the body is not JSON: EOF while parsing an object at line 1 column 1"),
        ("POST /widgets label=a", 415, "the body must be application/json"),
        ("GET /widgets/one", 400, "the path parameter `id` is invalid: it must be a whole number"),
        ("GET /widgets?limit=10", 400, "the query parameter `limit` is invalid: it must be at or below 9"),
        ("DELETE /widgets/1", 400, "the query parameter `confirm` is required"),
        ("DELETE /widgets", 405, "the API has no operation DELETE /widgets"),
        ("GET /gadgets", 404, "the API has no operation GET /gadgets"),
    ];
    for (line, status, message) in table {
        assert_eq!(send(line), (status, json!({"message": message})), "{line}");
    }
    assert_eq!(send("GET /widgets").1["total"], 0);
}

#[test]
fn the_description_outranks_the_model() {
    let wrong = "resources: {widget: {read: {unwrap: /result}, list: {items: /rows}}}";
    let send = start(WIDGETS, wrong);
    send(r#"POST /widgets {"data": {"label": "a"}}"#);
    assert_eq!(send("GET /widgets/1").1["data"]["label"], "a");
    assert_eq!(send("GET /widgets").1["widgets"][0]["label"], "a");
}

#[test]
fn a_put_resets_what_it_leaves_out_and_a_patch_beside_it_does_not() {
    let description = format!("{WIDGETS}\nPATCH /widgets/{{id}}: {{in: {{data!: New}}}}");
    for chosen in ["PUT", "PATCH"] {
        let call = format!("{{call: '{chosen} /widgets/{{id}}', wrap: /data}}");
        let update = format!("resources: {{widget: {{update: {call}}}}}");
        let send = start(&description, &update);
        send(r#"POST /widgets {"data": {"label": "a", "note": "b"}}"#);
        for (method, note) in [("PATCH", json!("b")), ("PUT", Json::Null)] {
            let line = format!(r#"{method} /widgets/1 {{"data": {{"label": "{method}"}}}}"#);
            send(&line);
            let widget = &send("GET /widgets/1").1["data"];
            assert_eq!([&widget["label"], &widget["note"]], [&json!(method), &note]);
        }
    }
}

#[test]
fn forms_get_their_types_from_the_schema() {
    let description = "
servers: [{url: 'https://api.example.com/v1'}]
POST /plans: {in: Plan, out: Plan, media: application/x-www-form-urlencoded}
GET /plans/{id}.json: {out: Plan}
DELETE /plans/{id}.json: {}
Plan: {id: {$: {type: integer, readOnly: true}}, tags: [string], tiers: [{up_to!: integer}]}";
    let send = start(description, "");
    send("POST /v1/plans tags=1&tiers[0][up_to]=5&tiers[1][up_to]=6");
    let plan = json!({"id": 1, "tags": ["1"], "tiers": [{"up_to": 5}, {"up_to": 6}]});
    assert_eq!(send("GET /v1/plans/1.json"), (200, plan));
    assert_eq!(send("POST /v1/plans tiers[0][up_to]=many").0, 400);
}

#[test]
fn each_further_call_changes_what_the_model_says() {
    let send = start(
        "
        CRUD /servers/{id}: {create: {size: string, networks: [integer]}, update: {note: string}, read: Server}
        Server: {id: integer, type: string, size: string, networks: [integer], backups: boolean}
        POST /servers/{id}/actions: {in: {$: {oneOf: [Resize, Bare]}}}
        Resize: {type!: {$: {type: string, enum: [resize]}}, size!: string}
        Bare: {type!: {$: {type: string, enum: [enable_backups, disable_backups, reboot]}}}
        POST /servers/{id}/networks: {in: {network!: integer}}
        DELETE /servers/{id}/networks/{network}: {path: {network: integer}}
        POST /servers/{id}/stop: {}",
        "resources: {server: {before_delete: ['POST /servers/{id}/stop']}}",
    );
    send(r#"POST /servers {"size": "s", "networks": [1, 2]}"#);
    for line in [
        r#"POST /servers/1/actions {"type": "resize", "size": "m"}"#,
        r#"POST /servers/1/actions {"type": "enable_backups"}"#,
        r#"POST /servers/1/actions {"type": "reboot"}"#,
        r#"POST /servers/1/networks {"network": 3}"#,
        "DELETE /servers/1/networks/1",
        "POST /servers/1/stop",
    ] {
        assert_eq!(send(line).0, 204, "{line}");
    }
    let server = json!({"id": 1, "size": "m", "networks": [2, 3], "backups": true});
    assert_eq!(send("GET /servers/1").1, server);
    assert_eq!(send("DELETE /servers/2/networks/1").0, 404);
}

#[test]
fn a_body_goes_to_the_fragment_whose_schema_knows_it() {
    let send = start(
        "
        CRUD /plugins/{id}: {create: {note: string}, read: {id: integer, note: string}}
        POST /plugins#Cache: {in: {seconds!: integer}, out: &cache {id: integer, seconds: integer}}
        GET /plugins/{id}#Cache: {out: *cache}",
        "",
    );
    send(r#"POST /plugins {"seconds": 5}"#);
    send(r#"POST /plugins {"note": "a"}"#);
    assert_eq!(send("GET /plugins/1").1, json!({"id": 1, "seconds": 5}));
    assert_eq!(send("GET /plugins/2").1, json!({"id": 2, "note": "a"}));
}

#[test]
fn a_request_in_another_style_or_media_type_is_refused() {
    let description = "
        paths:
          /things/{ids}:
            post:
              parameters:
                - {name: ids, in: path, style: label, schema: {type: array, items: {type: integer}}}
                - {name: zones, in: query, style: pipeDelimited, schema: {type: array, items: {enum: [a, b]}}}
                - {name: labels, in: query, schema: {type: object, properties: {tier: {type: integer}}}}
                - {name: where, in: query, content: {application/json: {schema: {type: object}}}}
              requestBody:
                content:
                  application/json; v=2: {schema: {type: object}}
                  application/x-www-form-urlencoded:
                    schema: {properties: {tags: {type: array, items: {type: string}}}}
                    encoding: {tags: {explode: false}}
              responses: {200: {content: {application/vnd.t+json: {schema: {type: object}}}}}";
    let mock = Mock::new(Box::leak(Box::new(resolve(description, ""))));
    let status = |line: &str| send_to(&mock, &format!("POST /things/{line}")).0;
    assert_eq!(status(".1,2?zones=a|b&tier=1&where={} tags=a,b"), 200);
    let wrong = [
        "1,2",
        ".1.2",
        ".1?zones=a,b",
        ".1?zones=a&zones=b",
        ".1?labels[tier]=1",
        ".1?tier=x",
        ".1?where[a]=b",
        ".1?where=a",
        ".1 tags=a&tags=b",
        ".1 tags[0]=a",
    ];
    for line in wrong {
        assert_eq!(status(line), 400, "{line}");
    }
    assert_eq!(status(".1 {}"), 415);
    let request = Request::post("/things/.1").header("accept", "application/json");
    assert_eq!(
        mock.respond(&request.body("".into()).unwrap()).status(),
        406
    );
}

#[test]
fn an_example_of_a_part_of_a_list_is_served_as_the_whole() {
    let page = |total: u32| json!({"events": [{"total": 7}], "meta": {"total": total}});
    let mut document = shorthand::expand(
        "GET /events: {out: {events: [{total: integer}], meta: {total: integer}}}",
    );
    let answer = &mut document["paths"]["/events"]["get"]["responses"]["200"];
    answer["content"]["application/json"]["example"] = page(21);
    let resolved = resolve_document(&document, "");
    assert_eq!(send_to(&Mock::new(&resolved), "GET /events").1, page(1));
}
