//! Finds the objects that a resource needs, and plans one of each.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Call, Kind};

use super::{Case, Planner};
use crate::acceptance::outcome::Verdict;
use crate::acceptance::supplied::{self, reference};
use crate::catalog::{bound, first_write};
use crate::text::template_names;
use crate::words::singular;

/// How the name of an argument that refers to an object may end, after that object's noun.
const KEY_SUFFIXES: [&str; 6] = ["_id", "_name", "name", "_slug", "_key", "_uuid"];

impl<'a> Planner<'a> {
    /// Has the arguments in the path of `call` refer to the first parent that can be planned.
    pub(super) fn link_to_parent(
        &mut self,
        case: &mut Case<'a>,
        call: &'a Call,
    ) -> Result<(), Verdict> {
        let mut obstacle = Ok(());
        for parent in self.family.parents(call) {
            let is_given = |name: &str| {
                let tenant = |it: &Attribute| {
                    self.has_setting(it) || (!self.is_live && it.setting.is_some())
                };
                case.create.contains_key(name) || case.attribute(name).is_none_or(tenant)
            };
            if parent.name == case.name || parent.links.last().is_none_or(|it| is_given(it.0)) {
                continue;
            }
            obstacle = self.require_parent(parent.name);
            if obstacle.is_ok() {
                let known = |it: &&(&str, &str)| {
                    case.attribute(it.0).is_some()
                        && self.parents[parent.name].attribute(it.1).is_some()
                };
                let links: Vec<_> = parent.links.iter().filter(known).collect();
                for (own, its) in links {
                    case.create
                        .insert((*own).to_owned(), reference(parent.name, its));
                }
                break;
            }
        }
        obstacle
    }

    /// Plans each object that the case refers to.
    pub(super) fn require_parents(&mut self, case: &Case<'a>) -> Result<(), Verdict> {
        let resources = &self.resolved.model.resources;
        let mut names = case.parents().filter_map(|it| resources.get_key_value(it));
        names.try_for_each(|(name, _)| self.require_parent(name))
    }

    fn require_parent(&mut self, name: &'a str) -> Result<(), Verdict> {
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
        self.underway.push(name);
        let planned = self.least(name).and_then(|case| {
            self.require_harmless(case.resource, is_sheltered(&case))?;
            self.require_parents(&case).map(|()| case)
        });
        self.underway.pop();
        let case = planned.map_err(|verdict| match verdict {
            Verdict::Skipped { .. } => Verdict::Skipped {
                reason: format!("it needs a `{name}`, which the test could not remove"),
            },
            other => other,
        })?;
        self.parents.insert(name.to_owned(), case);
        Ok(())
    }

    /// A reference to the resource that an argument such as `user_id` is named after.
    pub(super) fn namesake(
        &mut self,
        own: &str,
        attribute: &Attribute,
        is_reference: bool,
    ) -> Option<Json> {
        let whole = singular(&attribute.name);
        let (noun, suffix) = KEY_SUFFIXES
            .iter()
            .find_map(|it| Some((whole.strip_suffix(it)?, it.trim_start_matches('_'))))
            .unwrap_or((&whole, ""));
        let (name, resource) = self.resolved.model.resources.get_key_value(noun)?;
        let is_scalar =
            |it: &&Attribute| it.kind.is_scalar() && (it.name == whole || it.name == suffix);
        let key = resource
            .attributes
            .iter()
            .find(is_scalar)
            .map(|it| &it.name)
            .or(resource.identity.last())?;
        let is_apt = name != own
            && attribute.values.is_empty()
            && attribute.kind.innermost().is_scalar()
            && (is_reference || suffix.is_empty());
        if !is_apt {
            return None;
        }
        self.require_parent(name).ok()?;
        match attribute.kind {
            Kind::List(_) | Kind::Set(_) => Some(json!([reference(name, key)])),
            Kind::Map(_) => None,
            _ => Some(reference(name, key)),
        }
    }
}

/// Whether it lies under a parent that the test makes, and so goes with that parent.
pub(super) fn is_sheltered(case: &Case<'_>) -> bool {
    let call = first_write(case.resource);
    template_names(&call.path).any(|placeholder| {
        let given = case.create.get(bound(call, placeholder));
        given.is_some_and(|it| supplied::as_reference(it).is_some())
    })
}
