//! The provider that is to be replaced, as `terraform providers schema -json` prints it.

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::WRITE_ONLY;

use crate::catalog::TypeKind;
use crate::fail;
use crate::report::{Diagnostic, Place};
use crate::source::Source;

/// How deep blocks and types may nest.
const MAX_DEPTH: usize = 24;
const HINT: &str = "run `terraform providers schema -json` in a folder that uses the provider";

pub struct Earlier {
    /// The prefix of its types.
    pub name: String,
    pub address: String,
    pub(super) settings: Vec<Old>,
    resources: Vec<OldType>,
    data_sources: Vec<OldType>,
    /// Its functions, and its types of other kinds or another prefix, each with that kind's name.
    pub(super) others: Vec<(&'static str, String)>,
}

pub(super) struct OldType {
    /// Without the provider's prefix.
    pub name: String,
    /// That of its schema or of its identity, whichever is later.
    pub version: u64,
    pub is_deprecated: bool,
    pub attributes: Vec<Old>,
}

/// An attribute or a block.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Old {
    pub name: String,
    /// A number is a `number`, since a schema does not say whether it is whole.
    pub kind: Kind,
    pub is_block: bool,
    /// It is a list or a set of at most one.
    pub is_single: bool,
    pub is_required: bool,
    pub is_optional: bool,
    pub is_computed: bool,
    pub is_sensitive: bool,
    pub is_write_only: bool,
    /// The schema has only its write-only form.
    pub is_implied: bool,
    pub attributes: Vec<Old>,
}

impl Old {
    pub fn is_argument(&self) -> bool {
        // One SDK marks every `id` as optional, and nobody sets it.
        self.is_required || (self.is_optional && !(self.name == "id" && self.is_computed))
    }

    pub fn has_objects(&self) -> bool {
        *self.kind.innermost() == Kind::Object
    }

    pub fn holds_secret(&self) -> bool {
        self.is_sensitive || self.attributes.iter().any(Self::holds_secret)
    }

    /// Whether it holds one object at most.
    pub fn is_one_object(&self) -> bool {
        self.kind == Kind::Object || self.is_single
    }
}

impl Earlier {
    /// `wanted` picks a provider by name, where the file has several.
    pub fn read(location: &str, wanted: Option<&str>) -> Result<Self> {
        let source = Source::read(location)?;
        let tree = source.parse()?.tree;
        let place = Place::new(&source, "/provider_schemas");
        let mut all = Vec::from_iter(tree["provider_schemas"].as_object().into_iter().flatten());
        all.retain(|(address, _)| !address.ends_with("/builtin/terraform"));
        let named = all
            .iter()
            .find(|(address, _)| address.rsplit('/').next() == wanted);
        let (address, schema) = match (named, &all[..]) {
            (Some(&only), _) | (None, &[only]) => only,
            (None, []) => fail!(
                at & place,
                "replacing",
                "the file has no provider's schema",
                "{HINT}"
            ),
            (None, _) => {
                let names = Vec::from_iter(all.iter().map(|it| it.0.as_str())).join("`, `");
                fail!(
                    at & place,
                    "replacing",
                    "the file has several providers: `{names}`",
                    "pick one with `--name`"
                )
            }
        };
        Ok(Self::of(address, schema, &place.child(address))?)
    }

    fn of(address: &str, schema: &Json, place: &Place) -> Result<Self, Diagnostic> {
        let entries = |key: &str| schema[key].as_object().into_iter().flatten();
        let full_names = || entries("resource_schemas").chain(entries("data_source_schemas"));
        let prefixes = Vec::from_iter(full_names().filter_map(|it| Some(it.0.split_once('_')?.0)));
        let count = |prefix: &&&str| prefixes.iter().filter(|it| it == prefix).count();
        let Some(&name) = prefixes.iter().rev().max_by_key(count) else {
            fail!(at place, "replacing", "`{address}` has no resources and no data sources", "{HINT}");
        };
        let has_prefix = |full: &str| full.split_once('_').is_some_and(|it| it.0 == name);
        let types = |key: &str| {
            let of_type = |(full, own): (&String, &Json)| {
                let versions = [own, &schema["resource_identity_schemas"][full]]
                    .map(|it| it["version"].as_u64());
                Ok(OldType {
                    name: full.split_once('_').map_or(&**full, |it| it.1).to_owned(),
                    version: versions.into_iter().flatten().max().unwrap_or(0),
                    is_deprecated: own["block"]["deprecated"] == true,
                    attributes: block(
                        &own["block"],
                        &place.child(key).child(full).child("block"),
                        0,
                    )?,
                })
            };
            entries(key)
                .filter(|it| has_prefix(it.0))
                .map(of_type)
                .collect::<Result<Vec<_>, Diagnostic>>()
        };
        let others = [
            ("resource", "resource_schemas"),
            ("data source", "data_source_schemas"),
            ("ephemeral resource", "ephemeral_resource_schemas"),
            ("action", "action_schemas"),
            ("function", "functions"),
        ];
        let others = others
            .into_iter()
            .flat_map(|(noun, key)| entries(key).map(move |it| (noun, it.0.clone())))
            .filter(|(noun, full)| {
                !["resource", "data source"].contains(noun) || !has_prefix(full)
            });
        let provider = &schema["provider"]["block"];
        Ok(Self {
            name: name.to_owned(),
            address: address.to_owned(),
            settings: if provider.is_null() {
                Vec::new()
            } else {
                block(provider, &place.child("provider").child("block"), 0)?
            },
            resources: types("resource_schemas")?,
            data_sources: types("data_source_schemas")?,
            others: others.collect(),
        })
    }

    pub(super) fn types(&self, kind: TypeKind) -> &[OldType] {
        match kind {
            TypeKind::Resource => &self.resources,
            _ => &self.data_sources,
        }
    }

    pub(super) fn full_name(&self, name: &str) -> String {
        format!("{}_{name}", self.name)
    }

    /// Whether an argument of this name is on so many types that it says nothing of any.
    pub(super) fn is_shared(&self, name: &str) -> bool {
        let has_it = |it: &&OldType| {
            it.attributes
                .iter()
                .any(|it| it.name == name && it.is_optional)
        };
        let count = self.resources.iter().filter(has_it).count();
        count >= 8 && count * 2 > self.resources.len()
    }
}

fn block(json: &Json, place: &Place, depth: usize) -> Result<Vec<Old>, Diagnostic> {
    if !json.is_object() || depth > MAX_DEPTH {
        fail!(at place, "replacing", "expected a block's schema, nested {MAX_DEPTH} deep at most", "{HINT}");
    }
    let mut all = Vec::new();
    for (name, own) in json["attributes"].as_object().into_iter().flatten() {
        all.push(attribute(
            name,
            own,
            &place.child("attributes").child(name),
            depth,
        )?);
    }
    for (name, own) in json["block_types"].as_object().into_iter().flatten() {
        let place = place.child("block_types").child(name);
        let is_required = own["min_items"].as_u64().is_some_and(|it| it > 0);
        all.push(Old {
            name: name.clone(),
            kind: nesting(own, &place)?,
            is_block: true,
            is_single: own["max_items"] == 1,
            is_required,
            is_optional: !is_required,
            attributes: block(&own["block"], &place.child("block"), depth + 1)?,
            ..Old::default()
        });
    }
    for at in 0..all.len() {
        let stem = all[at].name.strip_suffix(WRITE_ONLY).map(str::to_owned);
        if let Some(name) =
            stem.filter(|stem| all[at].is_write_only && all.iter().all(|it| it.name != *stem))
        {
            all.push(Old {
                name,
                is_write_only: false,
                is_sensitive: true,
                is_implied: true,
                ..all[at].clone()
            });
        }
    }
    Ok(all)
}

fn attribute(name: &str, json: &Json, place: &Place, depth: usize) -> Result<Old, Diagnostic> {
    let mut old = Old {
        name: name.to_owned(),
        is_required: json["required"] == true,
        is_optional: json["optional"] == true,
        is_computed: json["computed"] == true,
        is_sensitive: json["sensitive"] == true,
        is_write_only: json["write_only"] == true,
        ..Old::default()
    };
    if let Some(nested) = json.get("nested_type") {
        old.kind = nesting(nested, &place.child("nested_type"))?;
        old.attributes = block(nested, &place.child("nested_type"), depth + 1)?;
    } else if typed(&mut old, &json["type"], depth).is_none() {
        fail!(
            at & place.child("type"),
            "replacing",
            "expected a type, nested {MAX_DEPTH} deep at most",
            "{HINT}"
        );
    }
    Ok(old)
}

fn nesting(json: &Json, place: &Place) -> Result<Kind, Diagnostic> {
    Ok(match json["nesting_mode"].as_str() {
        Some("single" | "group") => Kind::Object,
        Some("list") => Kind::Object.list(),
        Some("set") => Kind::Object.set(),
        Some("map") => Kind::Object.map(),
        _ => fail!(
            at & place.child("nesting_mode"),
            "replacing",
            "expected `single`, `group`, `list`, `set` or `map`",
            "{HINT}"
        ),
    })
}

/// Gives `old` a type such as `["list", ["object", {"port": "number"}]]`.
fn typed(old: &mut Old, ty: &Json, depth: usize) -> Option<()> {
    let collection = match (ty.as_str().or(ty[0].as_str())?, depth <= MAX_DEPTH) {
        (_, false) => return None,
        ("list", _) => Kind::list,
        ("set", _) => Kind::set,
        ("map", _) => Kind::map,
        ("object", _) => {
            old.kind = Kind::Object;
            for (name, ty) in ty[1].as_object()? {
                // Such a type does not say which of its parts users set.
                let mut part = Old {
                    name: name.clone(),
                    is_optional: old.is_argument(),
                    is_computed: true,
                    ..Old::default()
                };
                typed(&mut part, ty, depth + 1)?;
                old.attributes.push(part);
            }
            return Some(());
        }
        (word, _) => {
            old.kind = if ["dynamic", "tuple"].contains(&word) {
                Kind::Any
            } else {
                word.parse().ok()?
            };
            return Some(());
        }
    };
    typed(old, &ty[1], depth + 1)?;
    // The client lets users write a list or a set of objects as blocks, and most do.
    old.is_block = old.kind == Kind::Object && old.is_argument() && ty[0] != "map";
    old.kind = collection(std::mem::take(&mut old.kind));
    Some(())
}
