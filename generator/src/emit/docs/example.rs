//! Example configurations, from the description's own sample values where those are valid. Each has
//! the objects that it refers to, so that it applies as it stands.

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};
use tfgen_runtime::rest::resolved::{Node, Resource};

use super::sample::{has_valid_example, sample};
use crate::catalog::{Mode, Resources, named_modes, reference_of};
use crate::emit::hcl::{self, Argument};
use crate::emit::layout::{self, Body, Written};
use crate::text::text_of;

/// How many optional arguments an example shows, of those that have sample values.
const OPTIONAL_SHOWN: usize = 4;
/// How many objects may stand behind one another.
const LONGEST_CHAIN: usize = 5;

/// Builds one example, and declares a variable for each value that it should not or cannot make up.
pub struct Example<'a> {
    resources: &'a Resources,
    provider: &'a str,
    /// It is in the names of its variables and its other objects, so that examples can share a module.
    topic: String,
    /// Each variable's name, and whether it is sensitive.
    variables: Vec<(String, bool)>,
    /// The resources that it refers to, each with its block.
    others: Vec<(&'a str, String)>,
    /// Those whose blocks are being written.
    underway: Vec<&'a str>,
}

impl<'a> Example<'a> {
    pub fn new(resources: &'a Resources, provider: &'a str, topic: String) -> Self {
        Self {
            resources,
            provider,
            topic,
            variables: Vec::new(),
            others: Vec::new(),
            underway: Vec::new(),
        }
    }

    pub fn arguments(&mut self, object: &Node) -> Vec<Argument> {
        layout::arguments(object, self.body(object))
    }

    /// The required arguments, one variant or mode, and a few that have samples. Another object gets
    /// only what it needs.
    fn body(&mut self, object: &Node) -> Body {
        let (mut variants, mut optional, mut links) = (0, 0, 0);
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
                arguments.push((it.name.clone(), Written::Expression(value)));
                continue;
            }
            let is_shown = match it.presence {
                Presence::Computed => false,
                _ if it.variant => is_among_first(1, &mut variants),
                _ if it.fallback.is_some() => false,
                Presence::Required => true,
                _ if mode.requires(node) => true,
                _ if !mode.has(node) || it.deprecated || it.modifier || it.sensitive => false,
                _ if it.setting.is_some() => false,
                // Servers need a name more often than they say.
                _ if node.path == "name" && !it.parameter && !it.update_only => true,
                _ if !self.underway.is_empty() => false,
                // A sample id would name a stranger's object.
                _ if reference_of(it).is_some() => {
                    self.is_simple(it) && is_among_first(1, &mut links)
                }
                _ => has_valid_example(it) && is_among_first(OPTIONAL_SHOWN, &mut optional),
            };
            if is_shown {
                arguments.push((it.name.clone(), self.written(node)));
            }
        }
        arguments
    }

    /// A few plain ones, for a block that would otherwise show nothing.
    pub fn any_arguments(&mut self, object: &Node) -> Vec<Argument> {
        let is_plain = |node: &&Node| {
            let it = &node.model;
            let is_harmless =
                !it.deprecated && !it.sensitive && !node.has_default() && it.references.is_none();
            it.kind.is_scalar() && it.modes.is_empty() && is_harmless && sample(it).is_some()
        };
        let shown = object.arguments().filter(is_plain).take(2);
        let body = shown.map(|it| (it.name().to_owned(), self.written(it)));
        layout::arguments(object, body.collect())
    }

    /// The block, after its variables and the objects that it refers to.
    pub fn finish(self, block: &str) -> String {
        let declare = |(name, sensitive): &(String, bool)| {
            let arguments = sensitive.then(|| ("sensitive".to_owned(), "true".to_owned()));
            hcl::block(&format!("variable \"{name}\""), arguments.as_slice(), &[])
        };
        let others = self.others.into_iter().map(|it| it.1);
        let blocks = self.variables.iter().map(declare).chain(others);
        blocks.map(|it| it + "\n").collect::<String>() + block
    }

    pub fn variable(&mut self, name: &str, sensitive: bool) -> String {
        let owner = self.underway.last().map(|it| format!("{it}_"));
        let name = format!("{}_{}{name}", self.topic, owner.unwrap_or_default());
        if !self.variables.iter().any(|(known, _)| *known == name) {
            self.variables.push((name.clone(), sensitive));
        }
        format!("var.{name}")
    }

    fn target(&self, attribute: &Attribute) -> Option<&'a Resource> {
        Some(self.resources.by_name.get(reference_of(attribute)?.0)?)
    }

    /// Whether the object that it refers to needs neither another nor a secret.
    fn is_simple(&self, attribute: &Attribute) -> bool {
        let is_hard = |it: &Node| {
            it.model.presence == Presence::Required
                && (it.is_secret() || reference_of(&it.model).is_some())
        };
        let target = self.target(attribute).filter(|_| !attribute.update_only);
        target.is_some_and(|it| !it.root.arguments().any(is_hard))
    }

    /// A reference to the object that it stands for, whose block is added.
    fn reference(&mut self, attribute: &Attribute) -> Option<String> {
        let (target, (_, key)) = (self.target(attribute)?, reference_of(attribute)?);
        let (name, label) = (
            &*target.name,
            self.topic.strip_prefix(&format!("{}_", self.provider)),
        );
        let (kind, label) = (
            format!("{}_{name}", self.provider),
            format!("for_{}", label.unwrap_or(&self.topic)),
        );
        if self.others.iter().all(|it| it.0 != name) {
            if self.underway.contains(&name) || self.underway.len() >= LONGEST_CHAIN {
                return None;
            }
            self.underway.push(name);
            let mut arguments = self.body(&target.root);
            let unset = target
                .root
                .arguments()
                .find(|it| it.name() == key && it.model.setting.is_none());
            if let Some(node) = unset.filter(|_| arguments.iter().all(|it| it.0 != key)) {
                arguments.push((key.to_owned(), self.written(node)));
            }
            self.underway.pop();
            let arguments = layout::arguments(&target.root, arguments);
            let block = hcl::block(&format!("resource \"{kind}\" \"{label}\""), &arguments, &[]);
            self.others.push((name, block));
        }
        Some(format!(
            "{kind}.{label}.{}",
            layout::reference(&target.root, key)
        ))
    }

    fn written(&mut self, node: &Node) -> Written {
        let takes_one = node.limits().items.unmet(1).is_none();
        match node.shape().is_nested() && (takes_one || node.model.block) {
            true => Written::Objects(vec![("example".to_owned(), self.body(node))]),
            false => Written::Expression(self.expression(node)),
        }
    }

    fn expression(&mut self, node: &Node) -> String {
        let attribute = &node.model;
        let kind = &attribute.kind;
        let takes_one = node.limits().items.unmet(1).is_none();
        if let Some(reference) = takes_one.then(|| self.reference(attribute)).flatten() {
            return match kind.element() {
                Some(_) => hcl::list(&[reference]),
                None => reference,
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

/// Counts one more, and says whether that is within `limit`.
fn is_among_first(limit: usize, count: &mut usize) -> bool {
    *count += 1;
    *count <= limit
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
