//! `tfgen.yaml` as the whole description of a provider.

use serde_json::{Value as Json, json};
use tfgen_generator::config::{self, yaml};
use tfgen_generator::source::Source;
use tfgen_runtime::rest::model::{self, Model};

use crate::support::{BOOKSHOP, EVERYTHING, Folder, assert_holds, parse};

const SKETCH: &str = r#"tfgen: 1
provider: {name: acme}
resources:
  widget:
    create: POST /widgets
    read: {call: "GET /widgets/{id}", unwrap: /data, gone: [404, 410]}
    update: PATCH /widgets/{id}
    delete: DELETE /widgets/{id}
    identity: [id]
    attributes:
      id: {type: string, computed: true}
      region: {type: string, required: true, replace: true}
      password: {type: string, write_only: true}
ephemeral_resources:
  token:
    open: POST /auth/token
    attributes:
      access_token: {type: string, computed: true, sensitive: true}
"#;

fn load(text: &str) -> Model {
    config::from_tree(Source::new("api.yaml", text.into()), parse(text)).unwrap()
}

#[test]
fn a_short_file_gives_the_model_that_it_says() {
    use model::{Call, Resource};
    let widget = Resource::new(Call::get("/widgets/{id}").unwrap("/data").gone(&[404, 410]))
        .create(Call::post("/widgets"))
        .update(Call::patch("/widgets/{id}"))
        .delete(Call::delete("/widgets/{id}"))
        .identity(&["id"])
        .attributes(|a| {
            a.string("id").computed();
            a.string("region").required().replace();
            a.string("password").write_only().sensitive();
        });
    assert_eq!(load(SKETCH).resources["widget"], widget);

    let output = Folder::with(&[("api.yaml", SKETCH)]).run("inspect api.yaml --json");
    let json: Json = output.stdout.parse().unwrap();
    assert_eq!(json["resources"][0]["identity"], json!(["id"]));
    assert_eq!(json["ephemeral_resources"][0]["name"], "acme_token");
    assert_eq!(
        json["ephemeral_resources"][0]["operations"],
        json!({"open": "POST /auth/token"})
    );
}

#[test]
fn what_inspect_prints_loads_as_the_same_model() {
    for text in [EVERYTHING, BOOKSHOP] {
        let folder = Folder::with(&[("api.yaml", text)]);
        folder.write("again.yaml", &folder.run("inspect api.yaml --yaml").stdout);
        let resolve = |name| {
            let path = folder.path(name);
            let resolved = tfgen_generator::pipeline::run(
                path.to_str().unwrap(),
                &Default::default(),
                &mut Default::default(),
            );
            resolved.map(|it| (it.model, it.address)).unwrap()
        };
        assert_eq!(resolve("again.yaml"), resolve("api.yaml"));
    }
}

fn random_text(random: &mut fastrand::Rng) -> String {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "a", " ", ":", "#", "-", "\"", "'", "\\", "\n", "\n", "\r", "\t", "\0", "{", "}", "[", ",", "*", "&",
        "!", "%", "%41", "/", "null", "no", "1", "0x", "e999", "~", "é", "😀", "\u{85}", "\u{2028}", "\u{202e}",
        "\u{feff}", "\u{e000}", "<<", "=", ".", "---", "...", "|", "?", "+",
    ];
    let pieces: Vec<_> = (0..random.usize(0..5))
        .map(|_| PIECES[random.usize(..PIECES.len())])
        .collect();
    // A long key needs another form.
    pieces
        .concat()
        .repeat(if random.u8(..50) == 0 { 400 } else { 1 })
}

fn random_number(random: &mut fastrand::Rng) -> String {
    let mut digits = |most| -> String {
        (0..random.usize(1..most))
            .map(|_| random.digit(10))
            .collect()
    };
    let (whole, fraction, exponent) = (digits(60), digits(60), digits(4));
    let sign = if random.bool() { "-" } else { "" };
    match random.u8(..4) {
        0 => format!("{sign}1{whole}"),
        1 => format!("{sign}0.{fraction}0"),
        2 => format!("{sign}9{whole}.{fraction}"),
        _ => format!("2.{fraction}e{sign}{exponent}"),
    }
}

fn random_tree(random: &mut fastrand::Rng, depth: u8, numbers: bool) -> Json {
    let size = random.usize(..4);
    match random.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => json!(random.choice([None, Some(true), Some(false)])),
        1 if numbers => random_number(random).parse().unwrap(),
        1..4 => random_text(random).into(),
        4 => (0..size)
            .map(|_| random_tree(random, depth - 1, numbers))
            .collect(),
        _ => (0..size)
            .map(|_| (random_text(random), random_tree(random, depth - 1, numbers)))
            .collect(),
    }
}

#[test]
fn any_tree_survives_printing() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..6000 {
        let numbers = round % 2 == 0;
        let [first, second] = [(); 2].map(|()| random_tree(&mut random, 3, numbers));
        // The lock is printed in parts.
        let printed = yaml::print(&json!({"a": first})) + &yaml::print(&json!({"b": second}));
        let tree = json!({"a": first, "b": second});
        assert_eq!(parse(&printed), tree, "{printed}");
        assert!(!printed.contains(['\u{202e}', '\r']), "{printed}");
        // A second parser, which rounds numbers, must agree on the rest.
        if !numbers {
            assert_eq!(
                serde_yaml::from_str::<Json>(&printed).unwrap(),
                tree,
                "{printed}"
            );
        }
    }
}

#[test]
fn each_mistake_is_located_and_explained() {
    #[rustfmt::skip]
    let cases = [
        ("replace: true", "replce: true", "api.yaml:12:46: unknown key `replce`\n  hint: did you mean `replace`?"),
        ("identity: [id]", "identity: [id, regoin]", "api.yaml:9:20: there is no attribute `regoin`\n  hint: did you mean `region`?"),
        ("identity: [id]", "identity: []", "`read` needs `id`, which is not in the identity"),
        ("DELETE /widgets/{id}", "DELETE /widgets/{key}", "api.yaml:8:5: `{key}` stands for no attribute or setting"),
        ("DELETE /widgets/{id}", "DELETE /widgets/{id", "do not pair up"),
        ("POST /widgets", "MAKE /widgets", "api.yaml:5:5: expected a method and a path"),
        ("unwrap: /data", "unwrap: data", "did you mean `/data`?"),
        ("[404, 410]", "[404, 4100]", "expected an HTTP status, found `4100`"),
        ("unwrap: /data", "paging: {style: cursor, parameter: c}", "`next` is missing"),
        ("region: {type: string", "count: {type: string", "the name `count` is reserved"),
        ("region: {type: string", "Region: {type: string", "`Region` is not a valid name"),
        ("region: {type: string", "password_wo: {type: string", "two attributes are called `password_wo`"),
        ("region: {type: string", "id: {type: string", "this key is given twice"),
        ("region: {type: string", "region: {type: text", "`text` is not a type"),
        ("region: {type: string", "region: {type: list(map(object))", "at most one collection"),
        ("region: {type: string,", "region: {", "api.yaml:12:7: `type` is missing"),
        ("required: true", "required: true, computed: true", "both required and computed"),
        ("required: true", "required: yes", "expected `true` or `false`, found `yes`"),
        ("  token:", "  ../token:", "`../token` is not a valid name"),
        ("    open: POST /auth/token\n", "", "`open` is missing"),
        ("{name: acme}", "{name: Acme_}", "api.yaml:2:12: `Acme_` cannot name a provider"),
        ("{name: acme}", "{}", "the provider has no name"),
        ("{name: acme}", "{name: acme, source: a/b/other}", "write it as `HOST/NAMESPACE/acme`"),
        ("tfgen: 1", "tfgen: 2", "format 2 needs a newer tfgen"),
        ("tfgen: 1\n", "", "the file must say `tfgen: 1`"),
    ];
    for (old, new, message) in cases {
        let folder = Folder::with(&[("api.yaml", SKETCH)]);
        folder.edit("api.yaml", old, new);
        assert_holds(&folder.exits(1, "new api.yaml").stderr, message);
        assert_eq!(folder.files("").len(), 1);
    }
}

#[test]
fn a_server_may_name_what_nothing_supplies() {
    let text = SKETCH.replace("unwrap: /data", "server: \"/{zone}\"");
    Folder::with(&[("api.yaml", &text)]).run("inspect api.yaml");
}

#[test]
fn one_run_reports_every_mistake() {
    let text = SKETCH
        .replace("replace:", "replce:")
        .replace("open:", "opn:");
    let stderr = Folder::with(&[("api.yaml", &text)])
        .exits(1, "inspect api.yaml")
        .stderr;
    assert_eq!(stderr.matches("error: api.yaml:").count(), 2, "{stderr}");
}

#[test]
fn no_mutation_of_a_file_panics() {
    fn pointers(json: &Json, at: String, all: &mut Vec<String>) {
        for (key, inner) in json.as_object().into_iter().flatten() {
            pointers(inner, tfgen_generator::document::child(&at, key), all);
        }
        all.push(at);
    }
    let (tree, mut all) = (parse(EVERYTHING), Vec::new());
    pointers(&tree, String::new(), &mut all);
    let values = [
        json!(null),
        json!(false),
        json!(-1),
        json!(""),
        json!("{"),
        json!([[]]),
        json!({}),
        json!({"from": 1}),
    ];
    let (mut random, folder) = (fastrand::Rng::with_seed(9), Folder::with(&[]));
    let mut generated = 0;
    for _ in 0..300 {
        let mut tree = tree.clone();
        *tree.pointer_mut(&all[random.usize(..all.len())]).unwrap() =
            values[random.usize(..values.len())].clone();
        folder.write("api.json", &tree.to_string());
        let path = folder.path("api.json");
        if let Ok(it) = tfgen_generator::pipeline::run(
            path.to_str().unwrap(),
            &Default::default(),
            &mut Default::default(),
        ) {
            tfgen_generator::emit::generated(&it.model, &it.address, &Default::default()).unwrap();
            generated += 1;
        }
    }
    assert!((30..270).contains(&generated), "{generated}");
}
