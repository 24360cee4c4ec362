//! The keys that give one of our types an earlier type's names, syntax and state.

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Kind, Presence, Resource};
use tfgen_runtime::rest::resolved::{TIMEOUTS, VERSION, WRITE_ONLY};
use tfgen_runtime::rest::schema;

use super::earlier::{Earlier, Old};
use super::matching::Match;
use super::outcome::Finding;
use super::pairing::{Counterpart, Pair, has};
use super::vocabulary::{DELETION, PLACES, PROTECTION};
use super::{kinds, state};
use crate::document::child;
use crate::text::dotted;
use crate::words::has_word;

type Entries = Map<String, Json>;

/// The keys, and what they cannot settle. `is_renamed` says that users must move their objects.
pub(super) fn of_type(
    earlier: &Earlier,
    found: &Match,
    stated: &Json,
    is_renamed: bool,
) -> (Json, Vec<Finding>) {
    let Match {
        old,
        twins,
        ours,
        pairs,
        ..
    } = found;
    let mut writer = Writer {
        earlier,
        resource: ours.resource(),
        top: Entries::new(),
        findings: Vec::new(),
    };
    let own = Vec::from_iter(pairs.iter().filter(|it| {
        it.old.name != TIMEOUTS || !it.old.has_objects() || ours.resource().is_none()
    }));
    let mut attributes = writer.siblings(&own, ours.attributes(), "");
    state::identify(found, stated, &mut attributes);
    crate::config::underlay(&mut attributes, &std::mem::take(&mut writer.top).into());
    let mut keys = Entries::new();
    if !twins.is_empty() {
        keys.insert("aliases".into(), twins.iter().map(|it| &*it.name).collect());
    }
    if let Some(resource) = ours.resource() {
        keys.insert(
            "takeover".into(),
            state::takeover(earlier, found, is_renamed),
        );
        if old
            .attributes
            .iter()
            .any(|it| it.name == TIMEOUTS && it.is_block)
        {
            keys.insert("timeouts_block".into(), true.into());
        }
        writer.review(resource, pairs);
    }
    keys.extend((attributes != json!({})).then(|| ("attributes".into(), attributes)));
    (keys.into(), writer.findings)
}

struct Writer<'a> {
    earlier: &'a Earlier,
    resource: Option<&'a Resource>,
    /// The entries at the top that attributes further in have asked for.
    top: Entries,
    findings: Vec<Finding>,
}

impl Writer<'_> {
    fn find(&mut self, attribute: &str, message: impl Into<String>) {
        self.findings.push(Finding::new(attribute, message));
    }

    /// The entries for one object. `parent` is its path.
    fn siblings(&mut self, pairs: &[&Pair], ours: &[Attribute], parent: &str) -> Json {
        let mut entries = Entries::new();
        let is_write_only_form = |old: &Old| {
            let stem = old
                .name
                .strip_suffix(VERSION)
                .or(old.name.strip_suffix(WRITE_ONLY));
            pairs
                .iter()
                .any(|it| Some(&*it.old.name) == stem && it.ours.is_some())
        };
        for pair in pairs
            .iter()
            .filter(|it| it.ours.is_some() || !is_write_only_form(it.old))
        {
            let (name, path) = (&pair.old.name, dotted(parent, &pair.old.name));
            let mut keys = match pair.ours {
                Some(counterpart) => self.paired(pair, counterpart, &path),
                None => self.unpaired(pair, &path),
            };
            let has_form = pairs
                .iter()
                .any(|it| it.old.name == format!("{name}{WRITE_ONLY}"));
            if has_form && pair.ours.is_some_and(|it| !it.attribute().write_only) {
                keys.insert("write_only".into(), true.into());
            }
            match pair.ours {
                Some(Counterpart::Above(guest)) => {
                    keys.extend(
                        guest
                            .within
                            .is_none()
                            .then(|| ("within".into(), parent.into())),
                    );
                    self.top
                        .extend((!keys.is_empty()).then(|| (name.clone(), keys.into())));
                }
                _ => entries.extend((!keys.is_empty()).then(|| (name.clone(), keys.into()))),
            }
        }
        let is_new = |it: &&Attribute| {
            let is_used = |it: &Attribute| {
                pairs
                    .iter()
                    .any(|pair| has(std::slice::from_ref(*pair), it))
            };
            it.presence == Presence::Required
                && it.setting.is_none()
                && it.fallback.is_none()
                && !is_used(it)
        };
        for required in ours.iter().filter(is_new) {
            entries.insert(required.name.clone(), json!({"required": false}));
            self.find(&dotted(parent, &required.name), newly_required(required));
        }
        entries.into()
    }

    fn paired(&mut self, pair: &Pair, counterpart: Counterpart, path: &str) -> Entries {
        let (old, ours) = (pair.old, counterpart.attribute());
        let mut keys = match counterpart {
            Counterpart::Inside(holder, _) => self.flattened(holder, ours),
            _ => Entries::from_iter(
                (old.name != ours.name).then(|| ("from".into(), ours.name.clone().into())),
            ),
        };
        if pair.is_guess {
            self.find(
                path,
                format!(
                    "it is taken to be our `{}`, though the names differ",
                    ours.name
                ),
            );
        }
        if ours.ignored && !self.earlier.is_shared(&old.name) {
            self.find(path, IGNORED);
        }
        let is_sent_back = self.resource.is_some_and(|it| {
            it.update
                .iter()
                .any(|it| it.always.iter().any(|it| it.ends_with(&ours.name)))
        });
        if let Some(message) = kinds::fit(old, ours, is_sent_back, &mut keys) {
            self.find(path, message);
        }
        self.presence(old, counterpart, path, &mut keys);
        let is_opened = old.has_objects()
            && (*ours.kind.innermost() == Kind::Object || keys.get("type").is_some());
        if (old.is_sensitive || (!is_opened && old.holds_secret())) && !ours.sensitive {
            keys.insert("sensitive".into(), true.into());
        }
        if old.is_write_only && ours.presence != Presence::Computed {
            keys.extend(["write_only", "never_stored"].map(|it| (it.into(), true.into())));
        }
        if is_opened {
            let inside = self.siblings(&Vec::from_iter(&pair.inside), &ours.attributes, path);
            keys.extend((inside != json!({})).then(|| ("attributes".into(), inside)));
        }
        keys
    }

    fn presence(&mut self, old: &Old, counterpart: Counterpart, path: &str, keys: &mut Entries) {
        let ours = counterpart.attribute();
        let is_at_top = path == old.name || matches!(counterpart, Counterpart::Above(_));
        let has_default = ours.setting.is_some() || ours.fallback.is_some();
        match ours.presence {
            Presence::Computed
                if old.is_argument() && self.resource.is_some() && !old.is_required =>
            {
                keys.extend([
                    ("computed".into(), false.into()),
                    ("ignored".into(), true.into()),
                ]);
                self.find(
                    path,
                    "only the server sets it, so it is accepted with a warning and does nothing",
                );
            }
            Presence::Computed if old.is_argument() => {
                keys.shift_remove("block");
                self.find(
                    path,
                    "only the server sets it, so a configuration that does is refused",
                );
            }
            Presence::Required if !old.is_required && !has_default => {
                keys.insert("required".into(), false.into());
                // Further in, the earlier provider most likely left the refusal to the API too.
                if is_at_top {
                    let was_secret = old.is_sensitive || old.is_write_only;
                    let remedy = match can_have_fallback(ours) && !was_secret {
                        true => "give it the earlier default as its `fallback`",
                        false => "it must be set to make a new object",
                    };
                    let message = format!("the API requires it, and it was optional; {remedy}");
                    self.find(path, message);
                }
            }
            _ => {}
        }
    }

    /// The keys of a new top-level attribute, for one that is taken out of `holder`.
    fn flattened(&mut self, holder: &Attribute, inner: &Attribute) -> Entries {
        let [outer, own] = [holder, inner].map(|it| match it.field.as_ref().unwrap_or(&it.name) {
            pointer if pointer.starts_with(['/', '.']) => pointer.clone(),
            key => child("", key),
        });
        let mut keys = Entries::from_iter([
            ("type".into(), inner.kind.to_string().into()),
            ("field".into(), (outer + &own).into()),
        ]);
        let flags = [
            (
                "computed",
                holder.presence == Presence::Computed || inner.presence == Presence::Computed,
            ),
            ("replace", holder.replace || inner.replace),
            ("update_only", holder.update_only),
            ("unreturned", holder.unreturned || inner.unreturned),
            ("sensitive", holder.sensitive || inner.sensitive),
        ];
        keys.extend(
            flags
                .into_iter()
                .filter(|it| it.1)
                .map(|it| (it.0.into(), true.into())),
        );
        let entry = self
            .top
            .entry(&holder.name)
            .or_insert(json!({"attributes": {}}));
        entry["attributes"][&inner.name] = false.into();
        keys
    }

    /// What only the earlier type had.
    fn unpaired(&mut self, pair: &Pair, path: &str) -> Entries {
        let old = pair.old;
        let has_guests = pair.inside.iter().any(|it| it.ours.is_some());
        let refusal = match () {
            () if old.is_implied || (path == "id" && !old.is_argument()) => return Entries::new(),
            () if path == TIMEOUTS && !old.has_objects() => {
                Some("its name is the provider's own, so it is not accepted")
            }
            () if has_guests || !old.is_argument() || old.name == TIMEOUTS => None,
            () if old.is_required => Some(
                "it was required, and has no counterpart; say where it goes, or accept it with `ignored`",
            ),
            () if old.is_write_only => Some(
                "it has no counterpart, and is not accepted, since the secret would be dropped",
            ),
            () if self.resource.is_none() => Some(
                "it has no counterpart, and is not accepted, since another object could be found without it",
            ),
            () => None,
        };
        if let Some(message) = refusal {
            self.find(path, message);
            return Entries::new();
        }
        let mut keys = kinds::declared(old, !has_guests);
        if has_guests {
            keys.insert(
                "attributes".into(),
                self.siblings(&Vec::from_iter(&pair.inside), &[], path),
            );
        } else if !old.is_argument() {
            keys.extend([
                ("computed".into(), true.into()),
                ("role".into(), "none".into()),
            ]);
            self.find(path, "the description lacks this output, so it is filled only if an answer has a field of its name");
            return keys;
        }
        keys.insert("ignored".into(), true.into());
        let (flag, message) = self.effect_of(old, path);
        keys.extend(flag.map(|it| (it.into(), true.into())));
        if !has_guests && !self.earlier.is_shared(&old.name) && old.name != TIMEOUTS {
            self.find(path, message);
        }
        keys
    }

    /// The key that keeps an ignored argument from doing harm by doing nothing, and what to report.
    fn effect_of(&self, old: &Old, path: &str) -> (Option<&'static str>, &'static str) {
        let is_setting = self.earlier.settings.iter().any(|it| it.name == old.name);
        let is_place = is_setting || has_word(&old.name, PLACES);
        match old.kind {
            _ if path != old.name || old.is_sensitive => (None, IGNORED),
            Kind::String | Kind::Number if is_place => (
                Some("locates"),
                "it has no counterpart, and may say where the object is, so a value that our calls do not have is refused",
            ),
            Kind::Bool if has_word(&old.name, PROTECTION) && has_word(&old.name, DELETION) => (
                Some("protects"),
                "it has no counterpart, so a delete is refused while it is `true`",
            ),
            _ => (None, IGNORED),
        }
    }

    /// Says what no schema shows of the earlier type.
    fn review(&mut self, resource: &Resource, pairs: &[Pair]) {
        let replacing = schema::replacing(resource);
        let replaces = |it: &&Pair| {
            let ours = it
                .ours
                .map(Counterpart::attribute)
                .filter(|ours| !resource.identity.contains(&ours.name) && !ours.ignored);
            it.old.is_argument() && ours.is_some_and(|it| replacing.contains(&it.name))
        };
        let names = Vec::from_iter(pairs.iter().filter(replaces).map(|it| it.old.name.as_str()));
        if !names.is_empty() {
            let names = names.join("`, `");
            self.find("", format!("a change to `{names}` replaces the object; where it did not before, name the call under `changes`"));
        }
    }
}

const IGNORED: &str = "it has no counterpart, so it is accepted with a warning and does nothing";

/// An object can have none, and a secret's would be published.
fn can_have_fallback(attribute: &Attribute) -> bool {
    attribute.attributes.is_empty() && !attribute.sensitive && !attribute.write_only
}

fn newly_required(attribute: &Attribute) -> String {
    let remedy = match can_have_fallback(attribute) {
        true => "give it a `fallback`, or it must be added to make a new object",
        false => "it must be added to make a new object",
    };
    format!("the API requires it, and no configuration has it yet; {remedy}")
}
