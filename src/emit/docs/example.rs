//! Example configurations, from the description's own sample values where those are valid.

use tfgen_runtime::rest::model::{KeyPlace, Kind, Presence, Provider};
use tfgen_runtime::rest::resolved::Node;

use super::sample::{has_valid_example, sample};
use crate::catalog::{Mode, named_modes};
use crate::emit::hcl::{self, Argument};
use crate::text::text_of;

/// How many optional arguments an example shows, of those that have sample values.
const OPTIONAL_SHOWN: usize = 4;

/// Builds one example, and declares a variable for each value that it should not or cannot make up.
pub struct Example {
    prefix: String,
    /// Each variable's name, and whether it is sensitive.
    variables: Vec<(String, bool)>,
}

impl Example {
    /// `prefix` starts the names of its variables, so that examples can share a module.
    pub fn new(prefix: &str) -> Self {
        Self {
            prefix: prefix.to_owned(),
            variables: Vec::new(),
        }
    }

    /// The required arguments, one variant or mode, and a few that have samples.
    pub fn arguments(&mut self, object: &Node) -> Vec<Argument> {
        let (mut variants, mut optional) = (0, 0);
        let mut arguments = Vec::new();
        let siblings = Vec::from_iter(object.declared());
        let selected = selected_mode(&siblings);
        let mode = Mode::of(&siblings, selected.clone(), &|_| false);
        for node in siblings {
            let it = &node.model;
            if let Some(value) = selected.as_ref().filter(|_| it.selects_mode) {
                let is_text = it.kind == Kind::String;
                let value = if is_text {
                    hcl::string(value)
                } else {
                    value.clone()
                };
                arguments.push((it.name.clone(), value));
                continue;
            }
            let is_shown = match it.presence {
                Presence::Computed => false,
                _ if it.variant => {
                    variants += 1;
                    variants == 1
                }
                Presence::Required => true,
                _ if mode.requires(node) => true,
                _ if !mode.has(node) => false,
                _ if !it.deprecated && !it.modifier && !it.sensitive && has_valid_example(it) => {
                    optional += 1;
                    optional <= OPTIONAL_SHOWN
                }
                _ => false,
            };
            if is_shown {
                arguments.push((it.name.clone(), self.expression(node)));
            }
        }
        arguments
    }

    /// The block, after its variables.
    pub fn finish(self, block: &str) -> String {
        let declare = |(name, sensitive): &(String, bool)| {
            let arguments = sensitive.then(|| ("sensitive".to_owned(), "true".to_owned()));
            hcl::block(&format!("variable \"{name}\""), arguments.as_slice(), &[]) + "\n"
        };
        self.variables.iter().map(declare).collect::<String>() + block
    }

    fn variable(&mut self, name: &str, sensitive: bool) -> String {
        let name = format!("{}_{name}", self.prefix);
        if !self.variables.iter().any(|(known, _)| *known == name) {
            self.variables.push((name.clone(), sensitive));
        }
        format!("var.{name}")
    }

    fn expression(&mut self, node: &Node) -> String {
        let attribute = &node.model;
        let kind = &attribute.kind;
        let takes_one = node.limits().items.unmet(1).is_none();
        if *kind.innermost() == Kind::Object && takes_one {
            let object = hcl::object(&self.arguments(node));
            return match kind {
                Kind::Object => object,
                Kind::Map(_) => hcl::object(&[("example".to_owned(), object)]),
                _ => hcl::list(&[object]),
            };
        }
        match sample(attribute).filter(|_| !attribute.sensitive) {
            Some(json) if *kind == Kind::Json && !node.is_plain_text => {
                format!("jsonencode({})", hcl::value(&json))
            }
            Some(json) => hcl::value(&json),
            None => self.variable(&attribute.name, attribute.sensitive),
        }
    }
}

/// A value for the selector: its sample if that is one of its choices, or else the first mode.
fn selected_mode(siblings: &[&Node]) -> Option<String> {
    let selector = &siblings.iter().find(|it| it.model.selects_mode)?.model;
    let is_choice =
        |it: &String| selector.values.contains(it) || named_modes(siblings).any(|mode| mode == it);
    let sampled = sample(selector)
        .as_ref()
        .and_then(text_of)
        .filter(is_choice);
    sampled.or_else(|| named_modes(siblings).next().cloned())
}

/// The provider's requirement and its block.
pub fn provider(provider: &Provider, address: &str) -> String {
    let name = &provider.name;
    let source = hcl::object(&[("source".to_owned(), hcl::string(address))]);
    let required = hcl::block("required_providers", &[(name.clone(), source)], &[]);
    let mut example = Example::new("provider");
    let mut arguments = Vec::new();
    let endpoint = provider.endpoint.as_deref().unwrap_or_default();
    if !endpoint.contains("://") {
        let url = format!("https://api.example.com{endpoint}");
        arguments.push(("endpoint".to_owned(), hcl::string(&url)));
    }
    // A key in the query ends up in logs, so any other comes first.
    let keys = provider.api_keys.iter();
    let first = keys.min_by_key(|(_, key)| key.place == KeyPlace::Query);
    let credential = first.map_or("token", |(name, _)| name);
    arguments.push((credential.to_owned(), example.variable(credential, true)));
    let block = hcl::block(&format!("provider \"{name}\""), &arguments, &[]);
    format!(
        "{}\n{}",
        hcl::block("terraform", &[], &[required]),
        example.finish(&block)
    )
}
