//! Makes the case for each resource, and for each parent that one needs.
//!
//! `choose` gives values to the arguments that it cannot do without, `references` says which of
//! them stand for other objects, and `changes` picks those that it changes and unsets.

mod changes;
mod choose;
mod references;

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_generator::catalog::Resources;
use tfgen_generator::pipeline::Resolved;
use tfgen_runtime::rest::resolved::{Node, Resource};

use super::advice;
use super::arguments::ObjectSchemas;
use super::case::Case;
use super::outcome::Verdict;
use super::supplied::{self, reference};
pub use changes::{is_status, is_untestable};
use choose::{Chooser, is_needed};
use references::is_foreign;
pub use references::referred_to;

/// Keeps a case's create away from other people's objects, or says why it cannot.
type Steer<'a> = Box<dyn Fn(&mut Case<'_>) -> Option<String> + 'a>;

pub struct CaseBuilder<'a> {
    resources: &'a Resources,
    pub chooser: Chooser<'a>,
    /// One object of each type that others need. It is made apart from the one that is tested.
    pub parents: BTreeMap<&'a str, Case<'a>>,
    pub steer: Steer<'a>,
    /// The parents being prepared, of which none may need an earlier one.
    underway: Vec<&'a str>,
}

impl<'a> CaseBuilder<'a> {
    pub fn new(resolved: &'a Resolved, resources: &'a Resources, is_live: bool) -> Self {
        Self {
            resources,
            chooser: Chooser::new(resolved, is_live),
            parents: BTreeMap::new(),
            steer: Box::new(|_| None),
            underway: Vec::new(),
        }
    }

    /// The case for a resource, or why it is not to be tested. The user may have named it.
    pub fn case(&mut self, resource: &'a Resource, is_named: bool) -> Result<Case<'a>, Verdict> {
        let test = supplied::test_of(self.chooser.resolved, resource);
        let mut case = self.bare_case(resource, is_named)?;
        if test.update.is_empty() {
            changes::add(&self.chooser, &mut case, &test);
        }
        let needed = self.chooser.complete(&mut case)?;
        case.unset.retain(|it| !needed.contains(it));
        case.unset.extend(test.unset);
        self.keep_clear(&mut case)?;
        case.update.extend(self.chooser.expanded(&test.update));
        self.require_parents(&case)?;
        Ok(case)
    }

    /// The same, with only the arguments that it needs. Each call gives it new names.
    pub fn bare_case(
        &mut self,
        resource: &'a Resource,
        is_named: bool,
    ) -> Result<Case<'a>, Verdict> {
        let skip = supplied::test_of(self.chooser.resolved, resource).skip;
        let unread = || "no call reads it, so nothing can be checked".into();
        if let Some(reason) = skip.or(resource.model.unreadable.then(unread)) {
            return Err(Verdict::Skipped { reason });
        }
        // Told apart first, so that a resource that is to be skipped is not asked for values.
        let may_have_parent = !self.resources.parents(resource.first_call()).is_empty();
        self.require_harmless(resource, is_named || may_have_parent)?;
        let case = self.smallest_case(resource)?;
        self.require_harmless(resource, is_named || case.is_under_own_parent())?;
        self.require_new(&case, false)?;
        self.require_parents(&case)?;
        Ok(case)
    }

    /// The case for the stand-in of an ephemeral resource. Most sign in, so on a live API a made-up value
    /// would only be refused, or lock somebody's account.
    pub fn ephemeral_case(
        &mut self,
        resource: &'a Resource,
        is_named: bool,
    ) -> Result<Case<'a>, Verdict> {
        let skipped = |reason: &str| Verdict::Skipped {
            reason: reason.lines().next().unwrap_or_default().to_owned(),
        };
        let case = self
            .bare_case(resource, is_named)
            .map_err(|it| skipped(it.reason()))?;
        let given = supplied::test_of(self.chooser.resolved, resource).create;
        let is_made_up = |(name, json): &(&String, &Json)| {
            !given.contains_key(*name) && supplied::references(json).is_empty()
        };
        // The mock answers only with what is described.
        let answer = self.chooser.operations.object(&resource.read);
        let is_due = |it: &&Node| {
            it.is_output()
                && (self.chooser.is_live
                    || (answer.has_properties() && answer.at(&it.read).is_some()))
        };
        let checked = resource
            .root
            .declared()
            .filter(is_due)
            .map(|it| it.name().to_owned())
            .collect();
        match case
            .create
            .iter()
            .find(is_made_up)
            .filter(|_| self.chooser.is_live)
        {
            Some((name, _)) => Err(skipped(&format!(
                "its `{name}` needs a value under `tests`"
            ))),
            None => Ok(Case {
                is_ephemeral: true,
                checked,
                ..case
            }),
        }
    }

    /// On a live API, skips what would leave a mark, unless that `is_allowed`.
    fn require_harmless(&self, resource: &Resource, is_allowed: bool) -> Result<(), Verdict> {
        let harm = match resource {
            _ if !self.chooser.is_live || is_allowed => return Ok(()),
            it if it.create.is_none() => "it changes an object that is there already",
            it if it.delete.is_empty() => "the API cannot delete it",
            it if it.model.adopt => "it may take over an object that is there already",
            _ => return Ok(()),
        };
        let reason = format!("{harm}; name it to test it");
        Err(Verdict::Skipped { reason })
    }

    /// On a live API, skips a create that could land on an object which is there already, with
    /// nothing to stop it. A parent is written under at once, so it has to be known to be new.
    fn require_new(&self, case: &Case<'_>, is_parent: bool) -> Result<(), Verdict> {
        let resource = case.resource;
        let keys = &resource.model.unique;
        let is_key = |name: &str| keys.is_empty() || keys.iter().any(|it| it == name);
        let can_look = resource.list.is_some()
            || resource.lookup.is_some()
            || resource.read.items.is_some()
            || resource.identity().all(|it| !it.is_output());
        let is_distinct =
            case.own_texts().any(|(name, _)| is_key(name)) || case.is_under_own_parent();
        let is_at_risk = is_parent || !keys.is_empty();
        if !self.chooser.is_live
            || !is_at_risk
            || is_distinct
            || (can_look && !resource.model.adopt)
        {
            return Ok(());
        }
        let reason = "its create may return an object that is there already, and nothing would \
            show that; give it a `${unique}` value under `tests`";
        Err(Verdict::Skipped {
            reason: reason.into(),
        })
    }

    fn keep_clear(&self, case: &mut Case<'_>) -> Result<(), Verdict> {
        (self.steer)(case).map_or(Ok(()), |reason| Err(Verdict::Skipped { reason }))
    }

    /// A case with only the arguments that the resource needs.
    pub fn smallest_case(&mut self, resource: &'a Resource) -> Result<Case<'a>, Verdict> {
        let test = supplied::test_of(self.chooser.resolved, resource);
        let supplied = self.chooser.expanded(&test.create);
        let mut case = Case::new(resource, supplied, &self.chooser.sampler.invented);
        self.link_to_parent(&mut case)?;
        let bodies = ObjectSchemas::of_resource(resource, &self.chooser.operations);
        for node in resource.root.arguments() {
            let has_value = case.create.contains_key(node.name()) || self.chooser.has_setting(node);
            if !has_value && is_needed(resource, node, &bodies) {
                let json = self.first_value(resource, node, &bodies);
                let json = json.ok_or_else(|| advice::needs_value(case.name, node.name()))?;
                case.create.insert(node.name().to_owned(), json);
            }
        }
        self.chooser.complete(&mut case)?;
        Ok(case)
    }

    /// A reference gets an object of the test's own. On a live API, what names another object is never
    /// made up: it might name somebody's own.
    fn first_value(
        &mut self,
        resource: &Resource,
        node: &Node,
        bodies: &ObjectSchemas<'a>,
    ) -> Option<Json> {
        // On the mock a tenant is made up, as its setting would be.
        let is_tenant = node.model.setting.is_some() && !self.chooser.is_live;
        if let Some((parent, json)) = referred_to(self.resources, node).filter(|_| !is_tenant)
            && self.require_parent(parent).is_ok()
        {
            return Some(json);
        }
        if self.chooser.is_live && is_foreign(resource, node) {
            return None;
        }
        self.chooser.value(resource, node, bodies)
    }

    /// Has the arguments in the create's path refer to the first parent that can be prepared.
    fn link_to_parent(&mut self, case: &mut Case<'a>) -> Result<(), Verdict> {
        let (root, mut obstacle) = (&case.resource.root, Ok(()));
        for parent in self.resources.parents(case.resource.first_call()) {
            let chooser = &self.chooser;
            let is_tenant = |it: &Node| {
                chooser.has_setting(it) || (!chooser.is_live && it.model.setting.is_some())
            };
            let is_given =
                |name| case.create.contains_key(name) || root.child(name).is_none_or(is_tenant);
            let name = &parent.resource.name;
            if name == case.name || parent.links.last().is_none_or(|it| is_given(it.0)) {
                continue;
            }
            obstacle = self.require_parent(parent.resource);
            if obstacle.is_ok() {
                for (own, its) in parent.links {
                    if root.child(own).is_some() && parent.resource.root.child(its).is_some() {
                        case.create.insert(own.to_owned(), reference(name, its));
                    }
                }
                break;
            }
        }
        obstacle
    }

    /// Prepares each object that the case refers to.
    fn require_parents(&mut self, case: &Case<'a>) -> Result<(), Verdict> {
        let all = &self.resources.by_name;
        let mut parents = case.parents().filter_map(|it| all.get(it));
        parents.try_for_each(|it| self.require_parent(it))
    }

    /// Adds it to `parents`, with all that it needs in turn.
    pub fn require_parent(&mut self, resource: &'a Resource) -> Result<(), Verdict> {
        let name = resource.name.as_str();
        if self.parents.contains_key(name) {
            return Ok(());
        }
        if self.underway.contains(&name) {
            let reason = format!("`{name}` needs an object that needs it in turn");
            return Err(Verdict::NotTried {
                reason,
                fix: Json::Null,
            });
        }
        let own_test = self.chooser.resolved.config.tests.get(name);
        if self.chooser.is_live && own_test.is_some_and(|it| it.skip.is_some()) {
            let reason = format!("it needs a `{name}`, which is skipped");
            return Err(Verdict::Skipped { reason });
        }
        self.underway.push(name);
        let prepared = self.smallest_case(resource).and_then(|mut case| {
            self.require_harmless(resource, case.is_under_own_parent())?;
            self.require_new(&case, true)?;
            self.keep_clear(&mut case)?;
            self.require_parents(&case).map(|()| case)
        });
        self.underway.pop();
        let case = prepared.map_err(|verdict| match verdict {
            Verdict::Skipped { .. } => Verdict::Skipped {
                reason: format!(
                    "it needs a `{name}`, which the test could not safely make and remove"
                ),
            },
            other => other,
        })?;
        self.parents.insert(name, case);
        Ok(())
    }
}
