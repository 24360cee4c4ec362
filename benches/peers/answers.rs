//! What a plan costs when objects are read from a long list, or come with much that is not described.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::{Path as Segment, RawQuery};
use axum::routing::get;
use serde_json::{Value as Json, json};

use crate::builds::Provider;
use crate::measure::{Comparison, Cost, interleaved, work_folder};
use crate::plans::{self, host};
use crate::support::{Client, Workspace, tfgen_binary};

const OBJECTS: usize = 200;
const PAGES: usize = 10;
const LISTED: &str = "
tfgen: 1
provider: {name: listed, source: registry.terraform.io/hashicorp/listed}
resources:
  widget:
    create: POST /widgets
    read: {call: GET /widgets, items: '', paging: {style: page, parameter: page}}
    delete: DELETE /widgets/{id}
    identity: [id]
    attributes: {id: {type: string, computed: true}, name: {type: string}}
";

/// It counts requests, so the engine inside tfgen will do.
pub fn shared_list() {
    let requests = Arc::new(AtomicUsize::new(0));
    let counted = requests.clone();
    let page = move |RawQuery(query): RawQuery| async move {
        counted.fetch_add(1, Ordering::Relaxed);
        let number: usize = query.unwrap()["page=".len()..].parse().unwrap();
        let all = (0..OBJECTS).map(|at| json!({"id": at.to_string()}));
        let on_page = all.skip(number.max(1) * OBJECTS / PAGES - OBJECTS / PAGES);
        Json::from_iter(on_page.take(OBJECTS / PAGES)).to_string()
    };
    let mut workspace = Workspace::without_provider(Client::Terraform).expect("a client is needed");
    workspace.env(
        "LISTED_ENDPOINT",
        host(axum::Router::new().route("/widgets", get(page))),
    );
    let instances =
        (0..OBJECTS).map(|at| json!({"index_key": at, "attributes": {"id": at.to_string()}}));
    let state = json!({"version": 4, "serial": 1, "resources": [{
        "mode": "managed", "type": "listed_widget", "name": "all", "instances": Json::from_iter(instances),
        "provider": "provider[\"registry.terraform.io/hashicorp/listed\"]",
    }]});
    workspace.write("terraform.tfstate", &state.to_string());
    workspace.write(
        "main.tf",
        &format!("resource \"listed_widget\" \"all\" {{ count = {OBJECTS} }}"),
    );
    let config = work_folder().join("listed.yaml");
    std::fs::write(&config, LISTED).unwrap();
    let mut plan = workspace.program(tfgen_binary());
    plan.arg("dev")
        .arg(config)
        .args(["--quiet", "--"])
        .arg(workspace.client.executable().unwrap());
    crate::measure::quiet_cost(plan.args(["plan", "-detailed-exitcode"]));

    let counts = [requests.load(Ordering::Relaxed), PAGES].map(|it| it as f64);
    let comparison = Comparison {
        subject: "Plan over 200 objects in one list",
        peer: "The list's pages",
        costs: [Cost::default(); 2],
    };
    comparison.row("requests", counts, "", 3.0);
}

pub fn large_answer() {
    let mut workspace = plans::widgets(&Provider::Small.executable(), "name = \"gear\"", 1);
    let events = (0..500_000).map(|at| json!({"at": at, "kind": "touch", "ok": true}));
    let events = Arc::new(Json::from_iter(events).to_string());
    let megabytes = events.len() as f64 / 1e6;
    let read = move |Segment(id): Segment<String>| async move {
        format!(r#"{{"id": "{id}", "name": "gear", "events": {events}}}"#)
    };
    workspace.env(
        "SMALL_ENDPOINT",
        host(axum::Router::new().route("/widgets/{id}", get(read))),
    );
    let [ours] = interleaved(3, [&|| plans::plan(&workspace)]);
    let comparison = Comparison {
        subject: "Plan over a large answer, nearly all undescribed",
        peer: "The answer",
        costs: [
            ours,
            Cost {
                megabytes,
                ..Cost::default()
            },
        ],
    };
    comparison.memory("the provider's peak memory", 10.0);
}
