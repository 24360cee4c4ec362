//! Reads the events that a client prints under `-json`.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::code;
use tfgen_runtime::rest::redirect::ErrorLabel;

use crate::acceptance::leftover::{MAY_EXIST, WAS_ANOTHERS};

/// How the names of the files with ordinary blocks end, and of those with queries.
pub(super) const BLOCKS: &str = ".tf";
pub(super) const QUERIES: &str = ".tfquery.hcl";

/// What one run reported.
#[derive(Default)]
pub struct Run {
    pub errors: Vec<Error>,
    /// The planned action on each resource that has one, by address.
    pub actions: BTreeMap<String, String>,
    /// It got past planning, and began to change something.
    pub applied: bool,
    /// The addresses whose change failed.
    pub failed: Vec<String>,
    /// The type and the identity of each object that a query found.
    pub listed: Vec<(String, Json)>,
}

#[derive(Default)]
pub struct Error {
    pub address: Option<String>,
    /// The resource that its label names, without the provider's prefix.
    pub resource: Option<String>,
    /// What the create that failed may have left on the server, and not in state.
    pub leftover: Option<&'static str>,
    pub text: String,
}

impl Run {
    pub(super) fn parse(output: &str) -> Self {
        let mut run = Self::default();
        for event in output.lines().filter_map(|line| line.parse::<Json>().ok()) {
            let at = |pointer| text_at(&event, pointer).to_owned();
            match text_at(&event, "/type") {
                "apply_start" => run.applied = true,
                "apply_errored" => run.failed.push(at("/hook/resource/addr")),
                "planned_change" => {
                    let address = at("/change/resource/addr");
                    run.actions.insert(address, at("/change/action"));
                }
                "list_resource_found" => {
                    let identity = event["list_resource_found"]["identity"].clone();
                    run.listed
                        .push((at("/list_resource_found/resource_type"), identity));
                }
                "diagnostic" if event["diagnostic"]["severity"] == "error" => {
                    run.errors.push(Error::read(&event["diagnostic"]));
                }
                _ => {}
            }
        }
        run
    }
}

impl Error {
    fn read(diagnostic: &Json) -> Self {
        let at = |pointer| text_at(diagnostic, pointer);
        // Each block's file is named after its address.
        let file = at("/range/filename");
        let file = file.strip_suffix(BLOCKS).or(file.strip_suffix(QUERIES));
        let stated = Some(at("/address")).filter(|it| !it.is_empty());
        let (mut detail, label) = ErrorLabel::split(at("/detail"));
        let has = |code| label.is_some_and(|it| it.code == code);
        // Its last paragraph is advice on the tainted object, which is of no use here: the test
        // removes the object or lists it as a leftover, and then drops the state.
        if has(code::TAINTED) {
            detail = detail.rsplit_once("\n\n").map_or("", |it| it.0);
        }
        let text = format!("{}: {detail}", at("/summary"));
        Self {
            address: file.or(stated).map(str::to_owned),
            resource: label.map(|it| it.resource.to_owned()),
            leftover: match () {
                () if has(code::MAY_EXIST) => Some(MAY_EXIST),
                () => has(code::WAS_THERE).then_some(WAS_ANOTHERS),
            },
            text: text.trim_end_matches([':', ' ', '\n']).to_owned(),
        }
    }
}

fn text_at<'a>(json: &'a Json, pointer: &str) -> &'a str {
    let text = json.pointer(pointer).and_then(Json::as_str);
    text.unwrap_or_default()
}
