//! Keeps out of state the secrets that a server shows where the schema did not expect them. A
//! client prints every attribute that the schema does not call sensitive, and stores them all.
//!
//! What holds one is left out. A mask in its place would be passed on as if it were the value.

use std::collections::{BTreeSet, HashSet};

use super::compare::{free_form, is_free_form};
use super::masks::is_concealed;
use super::secrets::{each_picked, unmarked};
use super::tree::{Leaf, leaves, rewrite};
use crate::rest::codec::decode;
use crate::rest::model::Role;
use crate::rest::resolved::{Form, Node};
use crate::rest::scanner::{Scanner, placed_secrets};
use crate::rest::time;
use crate::value::Value;

/// A shorter secret stands in too many values by chance.
const SHORTEST: usize = 4;
/// The same for one of many texts inside a secret, not all of which are secret.
const SHORTEST_PART: usize = 6;
const LONGEST_WORD: usize = 11;

pub(crate) struct Screen<'a> {
    root: &'a Node,
    /// What the user wrote in the open, which every plan prints in any case.
    public: HashSet<String>,
    sensitive: Scanner,
    write_only: Scanner,
    /// If a write-only value is in use and not at hand, the secrets that state already has.
    vetted: Option<HashSet<String>>,
}

/// What was left out of a read, by path.
#[derive(Default)]
pub(crate) struct Withheld {
    /// The attributes that repeat a secret which a later read may not know of.
    pub repeating: BTreeSet<String>,
    pub all: BTreeSet<String>,
}

impl<'a> Screen<'a> {
    /// It knows the secrets of `configured`, and of the `others`.
    pub fn new(root: &'a Node, configured: &Value, others: &[&Value]) -> Self {
        let shape = root.shape();
        let mut public = HashSet::new();
        let open = rewrite(shape, configured, &mut |it, _| {
            it.is_secret().then_some(Value::Null)
        });
        for leaf in leaves(&open) {
            public.extend(placed_secrets(&leaf.text).map(str::to_owned));
            public.extend(
                leaf.text
                    .split(|c: char| !c.is_alphanumeric())
                    .map(str::to_owned),
            );
            public.insert(leaf.text);
        }
        let secrets = |values: &[&Value], wanted, is_telling: fn(&Leaf) -> bool| {
            let mut secrets = Vec::new();
            for value in values {
                each_picked(shape, value, wanted, |leaves| {
                    secrets.extend(leaves.iter().flat_map(unmarked));
                    let whole = leaves
                        .into_iter()
                        .filter(|it| it.key.is_empty() || is_telling(it));
                    secrets.extend(whole.map(|it| it.text));
                });
            }
            secrets.retain(|it| it.len() >= SHORTEST && !public.contains(it));
            secrets
        };
        let real = |value: &&Value| {
            rewrite(shape, value, &mut |node, value| {
                (!node.shape().is_nested() && is_concealed(value)).then_some(Value::Null)
            })
        };
        let others = Vec::from_iter(others.iter().map(real));
        let all = Vec::from_iter(others.iter().chain([configured]));
        let mut sensitive = secrets(&all, |it| it.model.sensitive, looks_random);
        // Where `postgres` is the password and the engine too, nobody can tell from the engine.
        sensitive.retain(|it| it.len() > LONGEST_WORD || !it.chars().all(char::is_alphabetic));
        let is_long = |it: &Leaf| it.text.len() >= SHORTEST_PART;
        Self {
            sensitive: Scanner::new(sensitive),
            write_only: Scanner::new(secrets(
                &[configured],
                |it| it.form == Form::WriteOnly,
                is_long,
            )),
            vetted: None,
            public,
            root,
        }
    }

    /// For a read that cannot know the write-only value in use: a password that `state` lacks may
    /// be that one, so even a sensitive output does not get it.
    pub fn doubting_all_but(self, state: &Value) -> Self {
        let vetted = Some(leaves(state).iter().flat_map(unmarked).collect());
        Self { vetted, ..self }
    }

    /// `read`, without what holds a secret.
    pub fn apply(&self, read: &Value, withheld: &mut Withheld) -> Value {
        rewrite(self.root.shape(), read, &mut |node, value| {
            if node.shape().is_nested() {
                return None;
            }
            let is_needed = node.identity || node.has_role(Role::Id) || node.has_write_only_form;
            if is_needed || value.is_null() {
                return Some(value.clone());
            }
            let mut kept = self.without_unmarked(node, value);
            if self.repeats(node, &kept) {
                withheld.repeating.insert(node.path.clone());
                kept = Value::Null;
            }
            if kept != *value {
                withheld.all.insert(node.path.clone());
            }
            Some(kept)
        })
    }

    fn repeats(&self, node: &Node, value: &Value) -> bool {
        let is_printed = !node.model.sensitive && !node.in_secret;
        let has_secret = |text: &str| {
            !self.public.contains(text)
                && (self.write_only.finds(text) || (is_printed && self.sensitive.finds(text)))
                && time::timestamp(text).is_none()
        };
        leaves(value)
            .iter()
            .any(|it| has_secret(&it.text) || has_secret(&it.key))
    }

    fn without_unmarked(&self, node: &Node, value: &Value) -> Value {
        let known = match &self.vetted {
            _ if !node.model.sensitive && !node.in_secret => &self.public,
            Some(vetted) if node.is_output() => vetted,
            _ => return value.clone(),
        };
        if !is_free_form(node.shape()) {
            return cut("", value, known).unwrap_or_default();
        }
        let plain = Value::from_json(&free_form(node.shape(), value)).unwrap_or_default();
        match cut("", &plain, known).unwrap_or_default() {
            kept if kept == plain => value.clone(),
            kept => decode(node.shape(), &kept.to_json()),
        }
    }
}

/// `value` without the keys that hold a secret which is not `known`. A list stands or falls whole.
fn cut(key: &str, value: &Value, known: &HashSet<String>) -> Option<Value> {
    match value {
        Value::String(text) if !known.contains(text) => {
            let (key, text) = (key.to_owned(), text.clone());
            let secrets = unmarked(&Leaf { key, text });
            secrets
                .iter()
                .all(|it| known.contains(it))
                .then(|| value.clone())
        }
        Value::List(elements) => {
            let kept = elements.iter().map(|it| cut(key, it, known));
            kept.collect::<Option<_>>().map(Value::List)
        }
        Value::Map(entries) => {
            let kept = |(key, it): (&String, _)| Some((key.clone(), cut(key, it, known)?));
            Some(Value::Map(entries.iter().filter_map(kept).collect()))
        }
        _ => Some(value.clone()),
    }
}

/// A sensitive map also holds hosts and names, which other attributes have every right to show.
fn looks_random(Leaf { text, .. }: &Leaf) -> bool {
    let is_mixed = text.contains(char::is_numeric) && text.contains(char::is_alphabetic);
    is_mixed && text.len() >= 12 && !text.contains(['.', ' '])
}
