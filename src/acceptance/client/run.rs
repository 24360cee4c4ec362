//! Reads the events that a client prints under `-json`.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::dev::RESOURCE_LABEL;

/// Marks the engine's advice on an object that a failed create leaves in state. It is of no use
/// here: the test removes the object or lists it as a leftover, and then drops the state.
const TAINTED: &str = "kept in state as tainted";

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
}

pub struct Error {
    pub address: Option<String>,
    /// The resource that signed it, without the provider's prefix.
    pub resource: Option<String>,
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
        let file = at("/range/filename").strip_suffix(".tf");
        let stated = Some(at("/address")).filter(|it| !it.is_empty());
        let (detail, resource) = match at("/detail").rsplit_once(RESOURCE_LABEL) {
            Some((detail, resource)) => (detail, Some(resource.to_owned())),
            None => (at("/detail"), None),
        };
        let paragraphs = detail.split("\n\n").filter(|it| !it.contains(TAINTED));
        let detail = paragraphs.collect::<Vec<_>>().join("\n\n");
        let text = format!("{}: {detail}", at("/summary"));
        Self {
            address: file.or(stated).map(str::to_owned),
            resource,
            text: text.trim_end_matches([':', ' ', '\n']).to_owned(),
        }
    }
}

fn text_at<'a>(json: &'a Json, pointer: &str) -> &'a str {
    let text = json.pointer(pointer).and_then(Json::as_str);
    text.unwrap_or_default()
}
