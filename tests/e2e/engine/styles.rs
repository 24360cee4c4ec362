//! Parameters, forms and media types go as the description says, to a server and to the mock.

use super::*;
use crate::support::api::Delivery;
use crate::support::tfgen;

/// A location, a style, and how it writes `id` as `"a/b"`, `["a", "b,c"]` and `{k = "v", l = "w"}`.
/// These follow the specification's table of examples, and `-` is undefined there. A header cannot
/// escape a comma, so its list is `["a", "b"]`.
const TABLE: &str = r#"
    path    simple          a%2Fb        a,b%2Cc               k,v,l,w
    path    simple*         a%2Fb        a,b%2Cc               k=v,l=w
    path    label           .a%2Fb       .a,b%2Cc              .k,v,l,w
    path    label*          .a%2Fb       .a.b%2Cc              .k=v.l=w
    path    matrix          ;id=a%2Fb    ;id=a,b%2Cc           ;id=k,v,l,w
    path    matrix*         ;id=a%2Fb    ;id=a;id=b%2Cc        ;k=v;l=w
    path    content         %22a%2Fb%22  %5B%22a%22%2C%22b%2Cc%22%5D  %7B%22k%22%3A%22v%22%2C%22l%22%3A%22w%22%7D
    query   form            id=a%2Fb     id=a,b%2Cc            id=k,v,l,w
    query   form*           id=a%2Fb     id=a&id=b%2Cc         k=v&l=w
    query   spaceDelimited  id=a%2Fb     id=a%20b%2Cc          id=k%20v%20l%20w
    query   pipeDelimited   id=a%2Fb     id=a%7Cb%2Cc          id=k%7Cv%7Cl%7Cw
    query   pipeDelimited*  id=a%2Fb     id=a&id=b%2Cc         -
    query   deepObject*     id=a%2Fb     id%5B0%5D=a&id%5B1%5D=b%2Cc  id%5Bk%5D=v&id%5Bl%5D=w
    query   content         id=%22a%2Fb%22  id=%5B%22a%22%2C%22b%2Cc%22%5D  id=%7B%22k%22%3A%22v%22%2C%22l%22%3A%22w%22%7D
    header  simple          a/b          a,b                   k,v,l,w
    header  simple*         a/b          a,b                   k=v,l=w
    header  content         "a/b"        ["a","b"]             {"k":"v","l":"w"}
    cookie  form            id=a/b       id=a,b%2Cc            id=k,v,l,w
    cookie  form*           id=a/b       id=a;_id=b%2Cc        k=v;_l=w
    cookie  content         id=%22a/b%22  id=[%22a%22%2C%22b%2Cc%22]  id={%22k%22:%22v%22%2C%22l%22:%22w%22}
    body    form            id=a%2Fb     id=a,b%2Cc            id=k,v,l,w
    body    form*           id=a%2Fb     id=a&id=b%2Cc         k=v&l=w
    body    spaceDelimited  id=a%2Fb     id=a%20b%2Cc          id=k%20v%20l%20w
    body    pipeDelimited   id=a%2Fb     id=a%7Cb%2Cc          id=k%7Cv%7Cl%7Cw
    body    deepObject*     id=a%2Fb     id%5B0%5D=a&id%5B1%5D=b%2Cc  id%5Bk%5D=v&id%5Bl%5D=w
    body    content         id=%22a%2Fb%22  id=%5B%22a%22%2C%22b%2Cc%22%5D  id=%7B%22k%22%3A%22v%22%2C%22l%22%3A%22w%22%7D
"#;

/// The same for Swagger's `collectionFormat`, which has only lists.
const SWAGGER_TABLE: &str = "
    path      default  -  a,b%2Cc         -
    path      pipes    -  a%7Cb%2Cc       -
    header    ssv      -  a_b             -
    query     default  -  id=a,b%2Cc      -
    query     tsv      -  id=a%09b%2Cc    -
    query     multi    -  id=a&id=b%2Cc   -
    formData  default  -  id=a,b%2Cc      -
    formData  csv      -  id=a,b%2Cc      -
    formData  multi    -  id=a&id=b%2Cc   -
";

/// One cell of a table.
struct Cell {
    /// Its data source, and the first segment of its path.
    name: String,
    location: &'static str,
    style: &'static str,
    schema: Json,
    hcl: &'static str,
    written: String,
}

fn cells(table: &'static str) -> Vec<Cell> {
    let text = json!({"type": "string"});
    let mut cells = Vec::new();
    for row in table.trim().lines() {
        let words = Vec::from_iter(row.split_whitespace());
        let list = match words[0] {
            "header" => r#"["a", "b"]"#,
            _ => r#"["a", "b,c"]"#,
        };
        let values = [
            (text.clone(), r#""a/b""#),
            (json!({"type": "array", "items": text}), list),
            (
                json!({"type": "object", "properties": {"k": text, "l": text}}),
                r#"{ k = "v", l = "w" }"#,
            ),
        ];
        for ((schema, hcl), written) in values.into_iter().zip(&words[2..]) {
            cells.extend((*written != "-").then(|| Cell {
                name: format!("cell{}", cells.len()),
                location: words[0],
                style: words[1],
                written: written.replace('_', " "),
                schema,
                hcl,
            }));
        }
    }
    cells
}

impl Cell {
    fn is_in_body(&self) -> bool {
        matches!(self.location, "body" | "formData")
    }

    fn path_item(&self, mut operation: Json) -> (String, Json) {
        operation["summary"] = "Search for answers".into();
        let method = if self.is_in_body() { "post" } else { "get" };
        let id = if self.location == "path" { "/{id}" } else { "" };
        (
            format!("/{}{id}/answers", self.name),
            json!({method: operation}),
        )
    }

    fn in_openapi(&self) -> (String, Json) {
        let (schema, style) = (&self.schema, self.style.trim_end_matches('*'));
        let mut spelling = json!({"style": style, "explode": self.style.ends_with('*')});
        let mut operation =
            json!({"responses": {"200": {"content": {"application/json": {"schema": answer()}}}}});
        if self.is_in_body() {
            if style == "content" {
                spelling = json!({"contentType": "application/json"});
            }
            let form = json!({"schema": {"required": ["id"], "properties": {"id": schema}}, "encoding": {"id": spelling}});
            operation["requestBody"] =
                json!({"content": {"application/x-www-form-urlencoded": form}});
        } else {
            spelling["schema"] = schema.clone();
            if style == "content" {
                spelling = json!({"content": {"application/json": {"schema": schema}}});
            }
            merge(
                &mut spelling,
                json!({"name": "id", "in": self.location, "required": true}),
            );
            operation["parameters"] = json!([spelling]);
        }
        self.path_item(operation)
    }

    fn in_swagger(&self) -> (String, Json) {
        let format = Some(self.style).filter(|it| *it != "default");
        let mut parameter = json!({"name": "id", "in": self.location, "required": true});
        merge(&mut parameter, self.schema.clone());
        merge(&mut parameter, json!({"collectionFormat": format}));
        self.path_item(
            json!({"parameters": [parameter], "responses": {"200": {"schema": answer()}}}),
        )
    }

    fn sent_in(&self, request: &Request) -> String {
        match self.location {
            "path" => request.path.split('/').nth(2).unwrap(),
            "query" => &request.query_text,
            "header" => request.header("id"),
            "cookie" => request.header("cookie"),
            _ => &request.text,
        }
        .to_owned()
    }
}

fn answer() -> Json {
    json!({"type": "array", "items": {"properties": {"state": {"type": "string"}}}})
}

fn is_up(_: &Request, _: &mut Store) -> Reply {
    Reply::new(200, json!([{"state": "up"}]))
}

fn check(mut description: Json, cells: &[Cell], describe: fn(&Cell) -> (String, Json)) {
    description["info"] = json!({"title": "t"});
    description["paths"] = cells.iter().map(describe).collect();
    setup(description, is_up, |t| {
        let block = |it: &Cell| {
            format!(
                "data \"t_{}_answers\" \"it\" {{ id = {} }}\n",
                it.name, it.hcl
            )
        };
        t.config(&String::from_iter(cells.iter().map(block)))
            .apply();
        let requests = t.api.take_requests();
        for cell in cells {
            let start = format!("/{}/", cell.name);
            let request = requests.iter().find(|it| it.path.starts_with(&start));
            let (place, sent) = (
                (cell.location, cell.style, cell.hcl),
                cell.sent_in(request.unwrap()),
            );
            assert_eq!(sent, cell.written, "{place:?}");
        }
        let client = Client::Terraform.executable().unwrap();
        let plan = [
            "dev",
            "tfgen.yaml",
            "--mock",
            "--",
            client.to_str().unwrap(),
            "plan",
            "-state=mock.tfstate",
        ];
        tfgen(&t.dir(), &plan);
    });
}

#[test]
fn every_style_is_written_in_every_location_for_a_scalar_a_list_and_an_object() {
    check(json!({"openapi": "3.1.0"}), &cells(TABLE), Cell::in_openapi);
}

#[test]
fn every_collection_format_is_written() {
    check(
        json!({"swagger": "2.0"}),
        &cells(SWAGGER_TABLE),
        Cell::in_swagger,
    );
}

#[test]
fn an_element_that_holds_its_own_delimiter_is_refused() {
    let model = widget(
        "
        create: {call: POST /widgets, query: {zones: '{zones}'}, styles: {query.zones: pipe_delimited}}
        attributes: {zones: {type: list(string), parameter: true}}",
    );
    setup(model, crud, |t| {
        t.widget(r#"zones = ["a|b"]"#)
            .apply_fails("`zones` cannot be sent");
        assert_eq!(t.api.store().count("POST"), 0);
    });
}

const VERSIONED: &str = "
    openapi: 3.0.3
    info: {title: t}
    paths:
      /widgets:
        post:
          requestBody:
            content:
              multipart/form-data:
                schema: {properties: {name: {type: string}, tags: {type: array, items: {type: string}}}}
                encoding: {name: {contentType: text/markdown}, tags: {contentType: application/json}}
          responses: &widget
            200: {content: {'application/vnd.t+json; v=2': {schema: {$ref: '#/components/schemas/Widget'}}}}
      /widgets/{id}:
        get: {responses: *widget}
        patch:
          requestBody:
            content:
              'application/json; v=2':
                schema: {type: array, items: {properties: {op: {type: string}, path: {type: string}}}}
          responses: *widget
        delete: {responses: {204: {}}}
    components:
      schemas:
        Widget: {properties: {id: {type: string}, name: {type: string}, tags: {type: array, items: {type: string}}}}";

#[test]
fn media_types_are_sent_and_asked_for_with_their_parameters() {
    let server = |request: &Request, store: &mut Store| match &*request.method {
        _ if request.header("accept") != "application/vnd.t+json; v=2" => Reply::empty(406),
        "POST" => store.crud(&request.with(json!({"name": "a", "tags": ["x"]}))),
        "PATCH" => store.crud(&request.with(json!({"name": request.json[0]["value"]}))),
        _ => store.crud(request),
    };
    setup(yaml(VERSIONED), server, |t| {
        t.widget(r#"name = "a"; tags = ["x"]"#).settles();
        let form = t.api.store().last("POST").text;
        assert!(
            form.contains("Content-Type: text/markdown\r\n\r\na\r\n"),
            "{form}"
        );
        assert!(
            form.contains("Content-Type: application/json\r\n\r\n[\"x\"]\r\n"),
            "{form}"
        );
        t.widget(r#"name = "b"; tags = ["x"]"#).settles();
        let patch = t.api.store().last("PATCH");
        assert_eq!(patch.header("content-type"), "application/json; v=2");
        t.destroy();
        assert_eq!(t.api.paths(), [""; 0]);
    });
}

#[test]
fn a_write_with_no_body_states_its_length() {
    let server = |request: &Request, store: &mut Store| match request.header("content-length") {
        "" if request.is_write() => Reply::empty(411),
        _ => store.crud(&request.with(json!({}))),
    };
    setup(
        widget("create: {call: POST /widgets, encoding: empty}"),
        server,
        |t| {
            t.widget("").settles();
            assert_eq!(t.api.store().last("POST").header("content-length"), "0");
        },
    );
}

#[test]
fn an_answer_is_read_in_its_charset_and_its_compression() {
    let server = |request: &Request, store: &mut Store| {
        let reply = store.crud(request);
        let latin = Vec::from_iter(reply.json.to_string().chars().map(|it| it as u8));
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut gzip, &latin).unwrap();
        (reply.header("Content-Type", "application/json; charset=ISO-8859-1"))
            .header("Content-Encoding", "gzip")
            .delivered(Delivery::Bytes(gzip.finish().unwrap()))
    };
    let model = widget("{update: 'PUT /widgets/{id}', attributes: {note: {type: string}}}");
    setup(model, server, |t| {
        t.widget(r#"name = "a""#).settles();
        t.edit("note", "Müller".into());
        t.widget(r#"name = "Zoë""#).settles();
        assert_eq!([&t.held()["name"], &t.held()["note"]], ["Zoë", "Müller"]);
    });
}

#[test]
fn deflate_is_read_though_only_gzip_is_asked_for() {
    let server = |request: &Request, store: &mut Store| {
        let reply = store.crud(request);
        let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        serde_json::to_writer(&mut zlib, &reply.json).unwrap();
        (reply.header("Content-Encoding", "deflate"))
            .delivered(Delivery::Bytes(zlib.finish().unwrap()))
    };
    setup(widget(""), server, |t| {
        t.widget(r#"name = "a""#).settles();
        assert_eq!(t.attributes(W)["id"], t.held()["id"]);
        assert_eq!(t.api.store().last("POST").header("accept-encoding"), "gzip");
    });
}
