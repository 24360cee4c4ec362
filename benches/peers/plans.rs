//! What a refreshing plan costs: over many objects, and over one with very long collections.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::extract::{Path as Segment, State};
use axum::routing::{get, post};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};

use crate::builds::Provider;
use crate::measure::{
    Comparison, Cost, go_provider, interleaved, metered_workspace, provider_cost,
};
use crate::support::Workspace;

/// Objects in one resource block. The client's own time grows with the square of this.
const BLOCK: usize = 100;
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
    // Or the id in each answer would be drift.
    let arguments = arguments + "\nignore_server_additions = true";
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

fn compare(subject: &str, workspace: &dyn Fn(usize) -> Workspace) {
    let [large, small] = [10_000, 1_000].map(workspace);
    let comparison = Comparison {
        subject,
        peer: "1,000",
        costs: interleaved(3, [&|| plan(&large), &|| plan(&small)]),
    };
    (comparison.cpu("the provider's CPU", 12.0)).memory("its peak memory", 12.0);
}

pub fn many_objects() {
    let provider = Provider::Small.executable();
    compare("Plan over 10,000 objects", &|count| {
        widgets(&provider, &ARGUMENTS.replacen(", ", "\n", 2), count)
    });
}

pub fn long_collections() {
    let provider = Provider::Small.executable();
    compare("Plan with a set of 10,000 elements", &|length| {
        long_set(&provider, length)
    });
    compare("Plan with a reordered list of 10,000 objects", &|length| {
        let rules: Json = (0..length).map(|at| json!({"port": at})).collect();
        widgets(&provider, &format!("name = \"long\"\nrules = {rules}"), 1)
    });
    compare("Plan with a map of 10,000 secrets", &|length| {
        let secret = |at| (format!("key_{at}"), format!("{:x}", fastrand::u128(..)));
        let secrets = Json::from_iter((0..length).map(secret));
        widgets(
            &provider,
            &format!("name = \"long\"\nsecrets = {secrets}"),
            1,
        )
    });
}

/// The set is lengthened after the apply, since the client checks an apply in quadratic time.
fn long_set(provider: &Path, length: usize) -> Workspace {
    const SHORT: &str = r#"["only"]"#;
    let members: Json = (0..length).map(|at| format!("member-{at}")).collect();
    let mut workspace = widgets(provider, &format!("name = \"long\"\nmembers = {SHORT}"), 1);
    for file in ["main.tf", "terraform.tfstate"] {
        workspace.write(
            file,
            &workspace.read(file).replace(SHORT, &members.to_string()),
        );
    }
    let url = serve();
    let create = reqwest::blocking::Client::new().post(format!("{url}/widgets"));
    create
        .body(json!({"name": "long", "members": members}).to_string())
        .send()
        .unwrap();
    workspace.env("SMALL_ENDPOINT", url);
    workspace
}

/// The plan must be empty.
pub fn plan(workspace: &Workspace) -> Cost {
    provider_cost(workspace, &["plan", "-detailed-exitcode"])
}

pub fn widgets(provider: &Path, arguments: &str, count: usize) -> Workspace {
    let mut workspace = metered_workspace("small", provider);
    workspace.env("SMALL_ENDPOINT", serve());
    fill(&workspace, "small_widget", arguments, count);
    workspace
}

/// Creates one object and copies it in state, since the client's own apply of thousands is slow.
fn fill(workspace: &Workspace, resource: &str, arguments: &str, count: usize) {
    let block = |number: usize, count: usize| {
        format!("resource {resource:?} \"b{number}\" {{\ncount = {count}\n{arguments}\n}}\n")
    };
    workspace.config(&block(0, 1)).apply();
    let mut state = workspace.state();
    let template = state["resources"][0].take();
    let first = template["instances"][0].to_string();
    let (blocks, size) = (0..count.div_ceil(BLOCK), count.min(BLOCK));
    let resources = blocks.clone().map(|number| {
        let copies = (0..size).map(|index| {
            let id = format!("widget-{number}-{index}");
            let mut copy: Json = serde_json::from_str(&first.replace(FIRST_ID, &id)).unwrap();
            // Our private state has the id too.
            if let Some(Json::String(private)) = copy.get_mut("private") {
                let text = String::from_utf8(STANDARD.decode(&private).unwrap()).unwrap();
                *private = STANDARD.encode(text.replace(FIRST_ID, &id));
            }
            copy["index_key"] = index.into();
            copy
        });
        let mut resource = template.clone();
        resource["name"] = format!("b{number}").into();
        resource["instances"] = copies.collect();
        resource
    });
    state["resources"] = resources.collect();
    workspace
        .config(&blocks.map(|number| block(number, size)).collect::<String>())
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

    let routes = axum::Router::new()
        .route("/widgets", post(create))
        .route("/widgets/{id}", get(read));
    host(routes.with_state(Arc::default()))
}

/// Serves `routes` until the benchmark ends, and returns their URL.
pub fn host(routes: axum::Router) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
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
