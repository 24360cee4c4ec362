//! A write-only value, in any of the usual encodings, is in no state, plan, error or log, wherever
//! the server repeats it.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::super::Setup;
use super::seeds;
use crate::support::Client;
use crate::support::api::{Api, Reply, Request, Store};

const ENCODINGS: [fn(&str) -> String; 8] = [
    str::to_owned,
    |it| escaped(it, |c| format!("%{:02X}", c as u8)),
    |it| escaped(it, |c| format!("%25{:02x}", c as u8)),
    |it| escaped(it, |c| format!("\\u{:04x}", c as u8)),
    |it| escaped(it, |c| format!("&#{};", c as u8)),
    |it| BASE64_STANDARD.encode(format!("user:{it}")),
    |it| BASE64_URL_SAFE_NO_PAD.encode(it),
    |it| it.bytes().map(|byte| format!("{byte:02x}")).collect(),
];

/// What an object shows of a text. With none of these, its create is refused.
const PLACES: [fn(&str) -> Json; 5] = [
    |it| json!({"text": format!("run ({it}) now")}),
    |it| json!({"hidden": format!("run ({it}) now")}),
    |it| json!({"free": {"steps": [{"say": it}]}}),
    |it| json!({"labels": {"seen": it}}),
    |it| json!({"parts": [{"note": it}]}),
];

fn escaped(text: &str, escape: fn(char) -> String) -> String {
    let each = |c: char| {
        if c.is_alphanumeric() {
            c.into()
        } else {
            escape(c)
        }
    };
    text.chars().map(each).collect()
}

/// Object number N uses each encoding in each place.
fn serve(request: &Request, store: &mut Store) -> Reply {
    let Some(secret) = request.json["password"].as_str() else {
        return store.crud(request);
    };
    let number = request.json["number"].as_u64().unwrap() as usize;
    let text = ENCODINGS[number % ENCODINGS.len()](secret);
    let Some(place) = PLACES.get(number / ENCODINGS.len()) else {
        return Reply::new(422, json!({"message": format!("not allowed: {text}")}));
    };
    let mut object = place(&text);
    object["number"] = number.into();
    store.crud(&request.with(object))
}

#[test]
fn a_write_only_value_is_nowhere_but_on_the_server() {
    let model = super::super::widget(
        "
        attributes:
          number: {type: integer}
          password: {type: string, write_only: true}
          text: {type: string, computed: true}
          hidden: {type: string, computed: true, sensitive: true}
          free: {type: any, computed: true}
          labels: {type: map(string)}
          parts: {type: list(object), attributes: {note: {type: string}}}",
    );
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        let letters = |_| char::from(*random.choice(b"aBcDeFgH2345!@/+ <").unwrap());
        let secret = format!(
            "q{}Z",
            String::from_iter((0..[5, 30][seed as usize % 2]).map(letters))
        );
        let client = Client::CURRENT[seed as usize % 2];
        Setup::run(client, model.clone(), Api::start(serve), |t| {
            t.workspace
                .env("TF_VAR_secret", &secret)
                .env("TF_LOG_PROVIDER", "trace");
            let count = ENCODINGS.len() * (PLACES.len() + 1);
            t.config(&format!(
                "variable \"secret\" {{ ephemeral = true }}
                 resource \"t_widget\" \"all\" {{
                   count       = {count}
                   number      = count.index
                   password_wo = var.secret
                 }}"
            ));
            let mut seen = t.fail(&["apply", "-auto-approve", "-json"]).text();
            assert_eq!(t.api.store().objects.len(), count - ENCODINGS.len());
            assert!(seen.contains("POST /widgets: 422") && seen.contains("not allowed: "));
            seen += &t.run(&["apply", "-refresh-only", "-auto-approve"]).text();
            seen += &t.run(&["plan", "-destroy"]).text();
            seen += &t.stored();
            for encode in ENCODINGS {
                let text = encode(&secret);
                let quoted = json!(text).to_string().replace('<', "\\u003c");
                for form in [&text, quoted.trim_matches('"')] {
                    assert!(!seen.contains(form), "seed {seed}: {form} was seen");
                }
            }
        });
    }
}
