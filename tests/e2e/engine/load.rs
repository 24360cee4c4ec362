//! Many objects at once, on servers that fail in passing or for good.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::*;
use crate::support::api::Delivery;

const OBJECTS: usize = 1_000;
const APPLY: [&str; 3] = ["apply", "-auto-approve", "-parallelism=50"];

/// Throttles, answers 503 before acting, and drops connections both before and after acting.
fn flaky(request: &Request, store: &mut Store) -> Reply {
    match Rng::with_seed(store.log.len() as u64).u8(..60) {
        0..3 => Reply::empty(429).header("Retry-After", 0),
        3 => Reply::empty(503),
        4 => Reply::empty(0).delivered(Delivery::HangUp),
        5 => store.crud(request).delivered(Delivery::HangUp),
        _ => store.crud(request),
    }
}

fn names_and_ids<'a>(objects: impl Iterator<Item = &'a Json>) -> BTreeSet<String> {
    objects
        .map(|object| format!("{} {}", object["name"], object["id"]))
        .collect()
}

fn in_state(t: &Setup) -> BTreeSet<String> {
    let state = t.state();
    let resources = state["resources"].as_array().unwrap().iter();
    let instances = resources.flat_map(|resource| resource["instances"].as_array().unwrap());
    names_and_ids(instances.map(|instance| &instance["attributes"]))
}

#[cfg(unix)]
#[test]
fn a_thousand_objects_are_each_made_once_through_failures_and_ctrl_c() {
    setup(
        widget("list: {call: GET /widgets, items: ''}"),
        flaky,
        |t| {
            t.widget(&format!(r#"count = {OBJECTS}; name = "w${{count.index}}""#));
            let mut apply = t.command(&APPLY);
            // A pipe would fill, since nobody reads it while the server is watched.
            apply.stdout(Stdio::null()).stderr(Stdio::null());
            let running = Workspace::start(apply);
            t.api.wait_until(|store| store.objects.len() >= OBJECTS / 2);
            Workspace::interrupt(running);
            let held = names_and_ids(t.api.store().objects.values());
            assert!(held.len() < OBJECTS);
            assert_eq!(in_state(t), held);

            assert!((0..8).any(|_| t.try_run(&APPLY).code == Some(0)));
            let held = names_and_ids(t.api.store().objects.values());
            assert_eq!(held.len(), OBJECTS);
            assert_eq!(in_state(t), held);
        },
    );
}

/// One of many ways for a list's answer to be useless, chosen by `case`.
fn hostile(request: &Request, case: u64) -> Reply {
    let mut random = Rng::with_seed(case);
    let page = json!([{"name": request.parameter("at").unwrap_or("first")}]);
    let whole = page.to_string();
    let text = |text: String| Reply::empty(200).delivered(Delivery::Text(text));
    let cycle = random.u64(2..9);
    let next = request.parameter("at").map_or(0, |at| at.parse().unwrap()) % cycle + 1;
    let link = format!("{}?at={next}", request.path);
    match case % 10 {
        0 => text(whole[..random.usize(1..whole.len())].to_owned()),
        1 => text(format!(
            "{whole}{}",
            random.choice(["]", ",", "{}", "\0"]).unwrap()
        )),
        2 => text(format!(
            "<{}",
            (0..999).map(|_| random.char(..)).collect::<String>()
        )),
        3 => text(
            random
                .choice(["[", "{\"a\":"])
                .unwrap()
                .repeat(random.usize(200..50_000)),
        ),
        4 => {
            let pause = Duration::from_millis(random.u64(20..900));
            Reply::empty(200).delivered(Delivery::Endless(random.usize(1..20_000), pause))
        }
        5 => Reply::new(200, page).delivered(Delivery::Late(Duration::from_secs(600))),
        6 => Reply::new(200, page).header("Link", format!("<{link}>; rel=\"next\"")),
        7 => Reply::empty(random.choice([301, 302, 307, 308]).unwrap()).header("Location", link),
        8 => Reply::empty(0).delivered(Delivery::HangUp),
        _ => Reply::new(random.u16(500..600), page).header("Retry-After", random.u32(99_999..)),
    }
}

#[test]
fn each_of_many_hostile_answers_gets_its_own_error() {
    const CASES: usize = 200;
    let source = "
        data_sources:
          things:
            read: {call: 'GET /things/{case}', items: ''}
            results: items
            attributes:
              case: {type: integer, required: true}
              items: {type: list(object), computed: true, attributes: {name: {type: string}}}";
    let serve = |request: &Request, _: &mut Store| {
        hostile(request, request.path["/things/".len()..].parse().unwrap())
    };
    setup(with(widget(""), source), serve, |t| {
        t.provider(r#"max_retries = 1; request_timeout = "2s""#);
        t.config(&format!(
            "data \"t_things\" \"it\" {{\ncount = {CASES}\ncase = count.index\n}}"
        ));
        let plan = t.fail(&["plan", "-json", "-parallelism=50"]);
        let lines = plan
            .stdout
            .lines()
            .map(|line| line.parse::<Json>().unwrap());
        let failed: BTreeSet<_> = lines
            .filter(|line| line["diagnostic"]["severity"] == "error")
            .inspect(|line| assert!(!line.to_string().contains("panicked"), "{line}"))
            .filter_map(|line| Some(line["diagnostic"]["address"].as_str()?.to_owned()))
            .collect();
        let all = (0..CASES).map(|case| format!("data.t_things.it[{case}]"));
        assert_eq!(
            all.filter(|it| !failed.contains(it)).collect::<Vec<_>>(),
            [""; 0]
        );
    });
}
