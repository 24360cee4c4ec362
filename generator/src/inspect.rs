//! What `tfgen inspect` shows: the provider, and the reasons for it, as text, JSON or YAML.

use anyhow::Result;
use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Change, Model, Presence, Provider};

use crate::annotations::Summary;
use crate::catalog::{self, Entry, TypeKind, entries, operations_of, reference_of};
use crate::config::{self, yaml};
use crate::infer::{Explanation, Skipped};
use crate::pipeline::{OperationIndex, Resolved};
use crate::report::Diagnostic;
use crate::text::{count, printable};
use crate::words::snake;

/// The whole provider, or its types of one name.
pub struct Inspection<'a> {
    resolved: &'a Resolved,
    entries: Vec<Entry<'a>>,
    is_whole: bool,
    index: OperationIndex<'a>,
}

impl<'a> Inspection<'a> {
    /// `only` is a type's name, with or without the provider's prefix.
    pub fn new(resolved: &'a Resolved, only: Option<&str>) -> Result<Self> {
        let model = &resolved.model;
        let mut entries = entries(model);
        if let Some(name) = only {
            entries.retain(|it| it.name == name || it.full_name(model) == name);
            if entries.is_empty() {
                return Err(no_such_type(model, name).into());
            }
        }
        Ok(Self {
            resolved,
            entries,
            is_whole: only.is_none(),
            index: OperationIndex::new(&resolved.descriptions),
        })
    }

    /// A `tfgen.yaml` that says everything; for one type, the lines to paste into one.
    pub fn to_yaml(&self) -> String {
        if self.is_whole {
            let mut tree = config::to_tree(&self.resolved.model);
            if let Some(address) = &self.resolved.config.address {
                tree["provider"]["source"] = address.as_str().into();
            }
            return yaml::print(&tree);
        }
        let mut model = self.resolved.model.clone();
        model.provider = Provider::default();
        model.retired.clear();
        catalog::retain(&mut model, |_, name| name == self.entries[0].name);
        let mut tree = config::to_tree(&model);
        if let Json::Object(keys) = &mut tree {
            keys.shift_remove("tfgen");
        }
        yaml::print(&tree)
    }

    pub fn to_json(&self) -> Json {
        let model = &self.resolved.model;
        let mut tree = json!({"provider": model.provider.name, "source": self.resolved.address});
        for kind in TypeKind::ALL {
            let entries = self.entries.iter().filter(|it| it.kind() == kind);
            tree[kind.section()] = entries.map(|&entry| self.entry_json(entry)).collect();
        }
        let list_json = |entry: &Entry| {
            let list = self.index.of(entry.resource()?.list.as_ref()?);
            Some(json!({"name": entry.full_name(model), "operations": {"list": list}}))
        };
        tree["list_resources"] = self.entries.iter().filter_map(list_json).collect();
        let skipped = self.resolved.skipped.iter().filter(|_| self.is_whole);
        tree["skipped"] = skipped
            .map(|it| json!({"operation": it.operation, "reason": it.reason}))
            .collect();
        if let Some(annotations) = annotations(self.resolved)
            .to_json()
            .filter(|_| self.is_whole)
        {
            tree["annotations"] = annotations;
        }
        tree
    }

    fn entry_json(&self, entry: Entry<'_>) -> Json {
        let mut json = json!({"name": entry.full_name(&self.resolved.model)});
        if let Some(resource) = entry.resource() {
            json["identity"] = json!(resource.identity);
        }
        json["operations"] = self.index.of_type(entry).into_iter().collect();
        if let Some(resource) = entry.resource() {
            json["changes"] = resource
                .changes
                .iter()
                .map(|it| self.change_json(it))
                .collect();
        }
        for (key, call) in self.others(entry) {
            match &mut json[key] {
                Json::Array(all) => all.push(call.into()),
                none => *none = json!([call]),
            }
        }
        json["reasons"] = json!(self.reasons(entry));
        json
    }

    fn change_json(&self, change: &Change) -> Json {
        let mut json = json!({"attributes": change.attributes});
        for (key, call) in change.calls() {
            json[key] = self.index.of(call).into();
        }
        json
    }

    /// The further calls that are not changes, each with its key.
    fn others(&self, entry: Entry<'_>) -> Vec<(String, String)> {
        let keyed = |(pointer, call): (String, _)| {
            let key = pointer.split('/').nth(1).filter(|it| *it != "changes")?;
            Some((key.to_owned(), self.index.of(call)))
        };
        entry
            .further_calls()
            .into_iter()
            .filter_map(keyed)
            .collect()
    }

    fn explanation(&self, entry: Entry<'_>) -> Option<&Explanation> {
        let key = (entry.kind(), entry.name.to_owned());
        self.resolved.explanations.get(&key)
    }

    fn reasons(&self, entry: Entry<'_>) -> Vec<String> {
        let mut reasons = self
            .explanation(entry)
            .map(|it| it.reasons.clone())
            .unwrap_or_default();
        let config = &self.resolved.config;
        let pointer = entry.pointer();
        if config.is_annotated(&pointer) {
            reasons.push("`x-tfgen` has keys for it, which come first".into());
        }
        let facts = config.laid_facts.iter();
        for fact in facts.filter(|it| entry.resource().is_some() && it.resource == entry.name) {
            let (key, value) = (
                [&fact.attribute[..], &fact.keys].concat().join("."),
                &fact.value,
            );
            let reason = format!("learned.yaml has `{key}: {value}`. {}", fact.evidence);
            reasons.push(reason.trim_end().to_owned());
        }
        if !config.inputs.is_empty() && config.has_keys_for(&pointer) {
            reasons.push("tfgen.yaml has keys for it, which come first".into());
        }
        reasons
    }

    pub fn to_text(&self) -> String {
        let Resolved {
            model,
            address,
            provider_reasons,
            skipped,
            ..
        } = self.resolved;
        let mut lines = Vec::new();
        if self.is_whole {
            lines.push(format!("provider {} ({address})", model.provider.name));
            lines.extend(provider_reasons.iter().map(|it| format!("  - {it}")));
            lines.push(String::new());
        }
        for &entry in &self.entries {
            self.entry_text(entry, &mut lines);
            lines.push(String::new());
        }
        if self.is_whole && !skipped.is_empty() {
            lines.push("skipped".into());
            for Skipped { operation, reason } in skipped {
                lines.push(format!("  {operation}: {reason}"));
            }
        }
        let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        lines.join("\n").trim_end().to_owned() + "\n"
    }

    fn entry_text(&self, entry: Entry<'_>, lines: &mut Vec<String>) {
        let name = entry.full_name(&self.resolved.model);
        lines.push(format!("{} {name}", entry.kind().noun()));
        for (step, call) in self
            .index
            .of_type(entry)
            .into_iter()
            .chain(self.others(entry))
        {
            lines.push(format!("  {step:<9} {call}"));
        }
        for change in entry.resource().iter().flat_map(|it| &it.changes) {
            let calls = operations_of(change);
            let attributes = change.attributes.join(", ");
            lines.push(format!("  change    {attributes}: {}", calls.join(", ")));
        }
        if let Some(resource) = entry.resource().filter(|it| !it.identity.is_empty()) {
            lines.push(format!("  identity  {}", resource.identity.join("/")));
        }
        lines.extend(self.reasons(entry).iter().map(|it| format!("  - {it}")));
        if !self.is_whole {
            lines.push("  attributes".into());
            describe(entry.attributes(), "", self.explanation(entry), lines);
        }
    }
}

fn no_such_type(model: &Model, name: &str) -> Diagnostic {
    let short = name.strip_prefix(&format!("{}_", model.provider.name));
    let known = entries(model).into_iter().map(|it| it.name);
    let hint = match config::suggest(short.unwrap_or(name), known) {
        hint if hint.is_empty() => "leave the name out to list them all".to_owned(),
        hint => hint,
    };
    Diagnostic::new("unknown-type", format!("the provider has no type `{name}`")).hint(hint)
}

/// Adds a line for each attribute, at any depth, with the reasons for it.
fn describe(all: &[Attribute], prefix: &str, why: Option<&Explanation>, lines: &mut Vec<String>) {
    for it in all {
        let path = format!("{prefix}{}", it.name);
        let mut line = format!("    {path}: {}", it.kind);
        let marks = [
            (it.presence == Presence::Required, "required"),
            (it.presence == Presence::Computed, "computed"),
            (it.replace, "replace"),
            (it.set_once, "set once"),
            (it.update_only, "update-only"),
            (it.modifier, "modifier"),
            (it.file, "file"),
            (it.unreturned, "unreturned"),
            (it.sensitive, "sensitive"),
            (it.write_only, "write-only"),
            (it.variant, "variant"),
            (it.selects_mode, "selects the mode"),
            (it.distinct, "distinct"),
            (it.bookkeeping, "bookkeeping"),
            (it.block, "block"),
            (it.as_list, "as a list of one"),
            (it.never_stored, "never stored"),
            (it.ignored, "ignored"),
            (it.deprecated, "deprecated"),
        ];
        for (_, mark) in marks.iter().filter(|(holds, _)| *holds) {
            line.extend([", ", mark]);
        }
        for (lead, modes) in [("only in", &it.modes), ("required in", &it.required_in)] {
            if !modes.is_empty() {
                line += &format!(", {lead} {}", modes.join(" or "));
            }
        }
        line.extend(
            it.role
                .map(|role| format!(", role {}", snake(&format!("{role:?}")))),
        );
        line.extend(it.aliases.iter().map(|it| format!(", also `{it}`")));
        line.extend(reference_of(it).map(|(name, key)| format!(", references {name}.{key}")));
        lines.push(line);
        let reasons = why.and_then(|why| why.attributes.get(&path));
        lines.extend(
            reasons
                .into_iter()
                .flatten()
                .map(|reason| format!("      - {reason}")),
        );
        describe(&it.attributes, &format!("{path}."), why, lines);
    }
}

pub fn annotations(resolved: &Resolved) -> Summary {
    Summary::of(resolved.descriptions.iter().map(|it| &it.api))
}

/// `2 resources, 1 data source`.
pub fn summary(resolved: &Resolved) -> String {
    let entries = entries(&resolved.model);
    let kinds = entries.chunk_by(|a, b| a.kind() == b.kind());
    let counts: Vec<_> = kinds
        .map(|it| count(it.len(), it[0].kind().noun()))
        .collect();
    if counts.is_empty() {
        "nothing to generate".to_owned()
    } else {
        counts.join(", ")
    }
}
