//! Example configurations, from the description's own sample values where those are valid.

use regex_lite::Regex;
use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Kind, Presence, Provider};

use super::hcl::{self, Argument};

/// How many optional arguments an example shows, of those that have sample values.
const OPTIONAL_SHOWN: usize = 4;
const LONGEST_SAMPLE: usize = 200;

/// Builds one example, and declares a variable for each value that it should not or cannot make up.
pub struct Example {
    prefix: String,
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

    /// The required arguments, one variant, and a few that have samples.
    pub fn arguments<'a>(
        &mut self,
        attributes: impl IntoIterator<Item = &'a Attribute>,
    ) -> Vec<Argument> {
        let (mut has_variant, mut optional) = (false, 0);
        let mut arguments = Vec::new();
        for it in attributes
            .into_iter()
            .filter(|it| it.presence != Presence::Computed)
        {
            let shown = if it.variant {
                !std::mem::replace(&mut has_variant, true)
            } else if it.presence == Presence::Required {
                true
            } else {
                let has_sample = it
                    .example
                    .as_ref()
                    .is_some_and(|json| fits(it, &it.kind, json));
                let worthy = has_sample && !it.deprecated && !it.sensitive;
                optional += usize::from(worthy);
                worthy && optional <= OPTIONAL_SHOWN
            };
            if shown {
                arguments.push((it.name.clone(), self.expression(it)));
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

    fn expression(&mut self, attribute: &Attribute) -> String {
        let kind = &attribute.kind;
        let takes_one = attribute.min_items.unwrap_or(0) <= 1 && attribute.max_items != Some(0);
        if *kind.innermost() == Kind::Object && takes_one {
            let object = hcl::object(&self.arguments(&attribute.attributes));
            return match kind {
                Kind::Object => object,
                Kind::Map(_) => hcl::object(&[("example".to_owned(), object)]),
                _ => hcl::list(&[object]),
            };
        }
        match sample(attribute).filter(|_| !attribute.sensitive) {
            Some(json) if *kind == Kind::Json => {
                format!("jsonencode({})", hcl::value(&json))
            }
            Some(json) => hcl::value(&json),
            None => self.variable(&attribute.name, attribute.sensitive),
        }
    }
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
    let credential = provider.api_keys.keys().next().map_or("token", |name| name);
    arguments.push((credential.to_owned(), example.variable(credential, true)));
    let block = hcl::block(&format!("provider \"{name}\""), &arguments, &[]);
    format!(
        "{}\n{}",
        hcl::block("terraform", &[], &[required]),
        example.finish(&block)
    )
}

/// A value that the attribute accepts, if one can be found or made.
pub fn sample(attribute: &Attribute) -> Option<Json> {
    let given = attribute.example.iter().chain(&attribute.default).cloned();
    let mut candidates = given.chain(invent(attribute, &attribute.kind));
    candidates.find(|json| fits(attribute, &attribute.kind, json))
}

fn invent(attribute: &Attribute, kind: &Kind) -> Option<Json> {
    Some(match (kind, attribute.values.first()) {
        (Kind::List(element) | Kind::Set(element), _) => json!([invent(attribute, element)?]),
        (Kind::Map(element), _) => json!({"example": invent(attribute, element)?}),
        (Kind::Any | Kind::Json, _) => json!({}),
        (Kind::String, Some(value)) => json!(value),
        (Kind::String, None) => json!("example"),
        (_, Some(value)) => value.parse().ok()?,
        (Kind::Bool, None) => json!(true),
        (Kind::Integer | Kind::Number, None) => {
            let least = attribute.minimum.map_or(1.0, |it| it.ceil().max(1.0));
            json!(attribute.maximum.map_or(least, |it| it.floor().min(least)) as i64)
        }
        _ => return None,
    })
}

fn fits(attribute: &Attribute, kind: &Kind, json: &Json) -> bool {
    let within = |size: usize, least: Option<u64>, most: Option<u64>| {
        (least.unwrap_or(0)..=most.unwrap_or(u64::MAX)).contains(&(size as u64))
    };
    let listed =
        |text: &str| attribute.values.is_empty() || attribute.values.iter().any(|it| it == text);
    let all_fit = |element: &Kind, elements: Vec<&Json>| {
        // Free-form elements would have to be JSON strings.
        let is_plain = element.innermost().is_scalar() || elements.is_empty();
        let distinct = (1..elements.len()).all(|at| !elements[..at].contains(&elements[at]));
        within(elements.len(), attribute.min_items, attribute.max_items)
            && is_plain
            && distinct
            && elements.iter().all(|it| fits(attribute, element, it))
    };
    json.to_string().len() <= LONGEST_SAMPLE
        && match (kind, json) {
            (Kind::Any | Kind::Json, _) => !json.is_null(),
            (Kind::Bool, Json::Bool(value)) => listed(&value.to_string()),
            (Kind::String, Json::String(text)) => {
                let pattern = attribute
                    .pattern
                    .as_deref()
                    .and_then(|it| Regex::new(it).ok());
                listed(text)
                    && within(
                        text.chars().count(),
                        attribute.min_length,
                        attribute.max_length,
                    )
                    && pattern.is_none_or(|pattern| pattern.is_match(text))
            }
            (Kind::Integer | Kind::Number, Json::Number(number)) => {
                number.as_f64().is_some_and(|it| {
                    listed(number.as_str())
                        && (*kind == Kind::Number || it.fract() == 0.0)
                        && attribute.minimum.is_none_or(|least| it >= least)
                        && attribute.maximum.is_none_or(|most| it <= most)
                })
            }
            (Kind::List(element) | Kind::Set(element), Json::Array(elements)) => {
                all_fit(element, elements.iter().collect())
            }
            (Kind::Map(element), Json::Object(map)) => all_fit(element, map.values().collect()),
            _ => false,
        }
}
