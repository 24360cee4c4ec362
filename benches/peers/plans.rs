//! What a refreshing plan costs: over many objects, and over one with very long collections.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::extract::{Path as Segment, State};
use axum::routing::{get, post};
use serde_json::{Value as Json, json};

use crate::builds::Provider;
use crate::measure::{
    Comparison, Cost, go_provider, interleaved, metered_workspace, provider_cost,
};
use crate::support::Workspace;

const FIRST_ID: &str = "widget-0";
const ARGUMENTS: &str = r#"name = "gear", size = 3, tags = ["red", "round"]"#;

pub fn beside_peer() {
    let (ours, url) = (Provider::Small.executable(), serve());
    let theirs = metered_workspace("restapi", &go_provider("restapi", "3.0.0"));
    let provider = format!("uri = {url:?}\nwrite_returns_object = true");
    theirs.write(
        "provider.tf",
        &format!("provider \"restapi\" {{\n{provider}\n}}"),
    );
    let arguments = format!("path = \"/widgets\"\ndata = jsonencode({{ {ARGUMENTS} }})");
    fill(&theirs, "restapi_object", &arguments, 1_000);
    let ours = widgets(&ours, &ARGUMENTS.replacen(", ", "\n", 2), 1_000);

    let comparison = Comparison {
        subject: "Plan over 1,000 objects",
        peer: "terraform-provider-restapi",
        costs: interleaved(5, [&|| plan(&ours), &|| plan(&theirs)]),
    };
    comparison
        .cpu("the provider's CPU", 0.1)
        .time("wall time", 0.6);
}

pub fn growth() {
    let provider = Provider::Small.executable();
    let compare = |subject, workspace: &dyn Fn(usize) -> Workspace| {
        let [large, small] = [10_000, 1_000].map(workspace);
        let comparison = Comparison {
            subject,
            peer: "1,000",
            costs: interleaved(3, [&|| plan(&large), &|| plan(&small)]),
        };
        (comparison.cpu("the provider's CPU", 12.0)).memory("its peak memory", 12.0);
    };
    compare("Plan over 10,000 objects", &|count| {
        widgets(&provider, &ARGUMENTS.replacen(", ", "\n", 2), count)
    });
    let long = |name: &str, length: usize, element: fn(usize) -> Json| {
        let elements: Json = (0..length).map(element).collect();
        widgets(
            &provider,
            &format!("name = \"long\"\n{name} = {elements}"),
            1,
        )
    };
    compare("Plan with a set of 10,000 elements", &|length| {
        long("members", length, |at| json!(format!("member-{at}")))
    });
    compare("Plan with a reordered list of 10,000 objects", &|length| {
        long("rules", length, |at| json!({"port": at}))
    });
}

/// The plan must be empty.
fn plan(workspace: &Workspace) -> Cost {
    provider_cost(workspace, &["plan", "-detailed-exitcode"])
}

fn widgets(provider: &Path, arguments: &str, count: usize) -> Workspace {
    let mut workspace = metered_workspace("small", provider);
    workspace.env("SMALL_ENDPOINT", serve());
    fill(&workspace, "small_widget", arguments, count);
    workspace
}

/// Creates one object and copies it in state, since the client's own apply of thousands is slow.
fn fill(workspace: &Workspace, resource: &str, arguments: &str, count: usize) {
    let config =
        |count| format!("resource {resource:?} \"it\" {{\ncount = {count}\n{arguments}\n}}\n");
    workspace.config(&config(1)).apply();
    let mut state = workspace.state();
    let first = state["resources"][0]["instances"][0].to_string();
    let copies = (0..count).map(|index| {
        let copy = first.replace(FIRST_ID, &format!("widget-{index}"));
        let mut copy: Json = serde_json::from_str(&copy).unwrap();
        copy["index_key"] = index.into();
        copy
    });
    state["resources"][0]["instances"] = copies.collect();
    workspace
        .config(&config(count))
        .write("terraform.tfstate", &state.to_string());
}

/// Starts an API on which every id shows the object that was last created, and returns its URL.
/// It shuffles that object's long collections on every read, and fills in each rule's default.
fn serve() -> String {
    type Held = State<Arc<Mutex<Json>>>;
    async fn read(held: Held, Segment(id): Segment<String>) -> String {
        let mut object = held.lock().unwrap().clone();
        for name in ["members", "rules"] {
            if let Some(Json::Array(elements)) = object.get_mut(name) {
                fastrand::shuffle(elements);
            }
        }
        object["id"] = id.into();
        object.to_string()
    }
    async fn create(held: Held, body: String) -> String {
        let mut object: Json = serde_json::from_str(&body).unwrap();
        if let Some(Json::Array(rules)) = object.get_mut("rules") {
            rules
                .iter_mut()
                .for_each(|rule| rule["action"] = "allow".into());
        }
        *held.lock().unwrap() = object;
        read(held, Segment(FIRST_ID.to_owned())).await
    }

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    let routes = axum::Router::new()
        .route("/widgets", post(create))
        .route("/widgets/{id}", get(read))
        .with_state(Arc::default());
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime.unwrap().block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
        })
    });
    url
}
