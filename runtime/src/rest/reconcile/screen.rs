//! Keeps out of state the secrets that a server shows where the schema did not expect them. A
//! client prints every attribute that the schema does not call sensitive, and stores them all.
//!
//! What holds one is left out, since a mask would be passed on as if it were the value. Only a
//! configured argument gets a mask: state keeps the user's value, and the rest still shows drift.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::AfterWrite;
use super::compare::{is_free_form, taken_apart};
use super::masks::{MASK, is_concealed};
use super::secrets::{each_picked, sends_write_only, unmarked};
use super::tree::{Leaf, leaves, rewrite, walk};
use crate::rest::codec::decode;
use crate::rest::model::{Kind, Role};
use crate::rest::resolved::{Form, Node};
use crate::rest::scanner::{HIDDEN, Scanner, key_for, placed_secrets};
use crate::rest::time;
use crate::rest::vocabulary::names_an_id;
use crate::value::Value;

/// A shorter secret stands in too many values by chance.
const SHORTEST: usize = 4;
/// The same for one of many texts inside a secret, not all of which are secret.
const SHORTEST_PART: usize = 6;
const LONGEST_WORD: usize = 11;

pub(crate) struct Screen<'a> {
    root: &'a Node,
    /// The arguments that are configured, by path.
    configured: HashSet<String>,
    /// The keys and texts that the user wrote in the open, and the secrets in them.
    written: HashSet<String>,
    /// Those without a secret, and their words. Every plan prints them in any case.
    public: HashSet<String>,
    sensitive: Scanner,
    write_only: Scanner,
    /// If a write-only value is in use and not at hand, the texts that state already has.
    vetted: Option<HashSet<String>>,
}

/// What was left out of a read, by path.
#[derive(Default)]
pub(crate) struct Withheld {
    /// The attributes that repeat a write-only value, which no later read could recognise.
    pub repeating: BTreeSet<String>,
    pub all: BTreeSet<String>,
    /// The [`outline`] of each text that was left out of an argument.
    pub outlines: BTreeMap<String, String>,
}

impl<'a> Screen<'a> {
    /// It knows the secrets of `configured`, and of the `others`.
    pub fn new(root: &'a Node, configured: &Value, others: &[&Value]) -> Self {
        let shape = root.shape();
        let (mut written, mut public, mut sensitive) = (HashSet::new(), HashSet::new(), Vec::new());
        let open = rewrite(shape, configured, &mut |it, _| {
            it.is_secret().then_some(Value::Null)
        });
        each_picked(
            shape,
            &open,
            |it| !it.shape().is_nested(),
            |leaves| {
                for leaf in leaves {
                    let secrets = unmarked(&leaf);
                    if secrets.is_empty() {
                        public.extend(
                            leaf.text
                                .split(|c: char| !c.is_alphanumeric())
                                .map(str::to_owned),
                        );
                        public.insert(leaf.text.clone());
                    }
                    written.extend(secrets.iter().cloned().chain([leaf.key, leaf.text]));
                    sensitive.extend(secrets);
                }
            },
        );
        sensitive.extend(picked(
            root,
            configured,
            |it| it.model.sensitive,
            is_credential,
        ));
        for value in others {
            let real = rewrite(shape, value, &mut |node, value| {
                (!node.shape().is_nested() && is_concealed(value)).then_some(Value::Null)
            });
            sensitive.extend(picked(root, &real, |it| it.model.sensitive, is_credential));
        }
        // Where `postgres` is the password and the engine too, nobody can tell from the engine.
        sensitive.retain(|it| !is_word(it));
        let is_long = |it: &Leaf| it.text.len() >= SHORTEST_PART && !is_word(&it.text);
        let write_only = picked(root, configured, |it| it.form == Form::WriteOnly, is_long);
        let scanner = |all: Vec<String>| {
            Scanner::new(
                all.iter()
                    .filter(|it| it.len() >= SHORTEST && !public.contains(*it)),
            )
        };
        Self {
            configured: paths_in(root, &open),
            sensitive: scanner(sensitive),
            write_only: scanner(write_only),
            vetted: None,
            written,
            public,
            root,
        }
    }

    /// For a read that cannot know the write-only value in use: a password that `state` lacks may
    /// be that one, so even a sensitive output does not get it.
    pub fn doubting_all_but(self, state: &Value) -> Self {
        Self {
            vetted: Some(texts(state)),
            ..self
        }
    }

    /// For what a write was answered and then read. The write-only value at hand may not be the
    /// one that the server had, so only what came with an update is beyond doubt; and unless that
    /// has sent the value, no password inside another text is.
    pub fn after(root: &'a Node, write: AfterWrite<'_>) -> Self {
        let others = [write.prior, write.answer, write.after];
        let mut screen = Self::new(root, write.configured, &others);
        let is_sent = sends_write_only(root, write.configured, write.prior);
        if let Some(is_sent) = is_sent.filter(|_| !write.prior.is_null()) {
            let mut new = &(&texts(write.answer) | &texts(write.after)) - &texts(write.before);
            if !is_sent {
                let inside = new.iter().flat_map(|it| placed_secrets(it));
                let inside = HashSet::<_>::from_iter(inside.map(str::to_owned));
                new.retain(|it| !inside.contains(it) && placed_secrets(it).next().is_none());
            }
            screen.vetted = Some(&new | &texts(write.prior));
        }
        screen
    }

    /// `read`, without what holds a secret.
    pub fn apply(&self, read: &Value, withheld: &mut Withheld) -> Value {
        rewrite(self.root.shape(), read, &mut |node, value| {
            let shape = node.shape();
            if shape.is_nested() {
                return None;
            }
            let is_needed = node.identity || node.has_role(Role::Id) || node.has_write_only_form;
            if is_needed || value.is_null() {
                return Some(value.clone());
            }
            let is_free = is_free_form(shape);
            let plain = match is_free {
                true => taken_apart(shape, value),
                false => value.clone(),
            };
            let own_key = node
                .api_name()
                .filter(|_| node.model.sensitive)
                .unwrap_or_default();
            let unrepeated = self.without_write_only(node, &plain, &mut withheld.repeating);
            let kept = self.cut(node, own_key, &unrepeated).unwrap_or_default();
            if kept == plain {
                return Some(value.clone());
            }
            withheld.all.insert(node.path.clone());
            if let Some(text) = plain.as_str().filter(|_| !node.is_output()) {
                let outline = outline(text);
                if !finds(&self.sensitive, &outline) && outline != text {
                    withheld.outlines.insert(node.path.clone(), outline);
                }
            }
            Some(if is_free {
                decode(shape, &kept.to_json())
            } else {
                kept
            })
        })
    }

    /// `value` without what repeats a write-only value: some keys of a map, or else all of it.
    fn without_write_only(
        &self,
        node: &Node,
        value: &Value,
        paths: &mut BTreeSet<String>,
    ) -> Value {
        let is_repeat =
            |text: &String| !self.public.contains(text) && finds(&self.write_only, text);
        let repeats = |value| {
            leaves(value)
                .iter()
                .any(|it| is_repeat(&it.text) || is_repeat(&it.key))
        };
        match (&node.model.kind, value) {
            _ if !repeats(value) => value.clone(),
            (Kind::Map(_), Value::Map(entries)) if !entries.keys().any(is_repeat) => {
                let (lost, kept): (Vec<_>, Vec<_>) =
                    entries.iter().partition(|(_, it)| repeats(it));
                paths.extend(lost.iter().map(|(key, _)| format!("{}.{key}", node.path)));
                Value::object(kept)
            }
            _ => {
                paths.insert(node.path.clone());
                Value::Null
            }
        }
    }

    /// `value` without the keys that hold a secret. A list stands or falls whole.
    fn cut(&self, node: &Node, key: &str, value: &Value) -> Option<Value> {
        match value {
            Value::String(text) if self.exposes(node, key, text) => {
                let masked = with_masks(&self.sensitive, text);
                // The user's own key goes, since a mask in its place would be no drift.
                let is_strangers = !self.written.contains(key) && !key.is_empty();
                let masked = (masked != *text)
                    .then_some(masked)
                    .or(is_strangers.then(|| MASK.to_owned()));
                masked
                    .filter(|_| self.configured.contains(&node.path))
                    .map(Value::String)
            }
            Value::List(elements) => {
                let kept = elements.iter().map(|it| self.cut(node, key, it));
                kept.collect::<Option<_>>().map(Value::List)
            }
            Value::Map(entries) => {
                let kept = |(own, it): (&String, _)| {
                    let key = key_for(key, own, |sibling| value.get(sibling).as_str());
                    Some((own.clone(), self.cut(node, key, it)?))
                };
                Some(Value::object(entries.iter().filter_map(kept)))
            }
            _ => Some(value.clone()),
        }
    }

    fn exposes(&self, node: &Node, key: &str, text: &str) -> bool {
        let is_hidden = node.is_unprinted();
        let known = match &self.vetted {
            Some(vetted) if is_hidden && node.is_output() => vetted,
            _ if is_hidden => return false,
            _ if node.is_output() => &self.public,
            _ => &self.written,
        };
        let (key, text) = (key.to_owned(), text.to_owned());
        let is_repeat = |text: &String| !is_hidden && finds(&self.sensitive, text);
        !known.contains(&text)
            && (is_repeat(&text)
                || !unmarked(&Leaf { key, text })
                    .iter()
                    .all(|it| known.contains(it)))
    }
}

/// `text` with a mask in each place where a secret stands, as in `db://user:***@host`.
pub(super) fn outline(text: &str) -> String {
    with_masks(&Scanner::default(), text)
}

fn with_masks(scanner: &Scanner, text: &str) -> String {
    scanner.hide(text).replace(HIDDEN, MASK)
}

/// The texts in `value`, and the secrets inside those.
fn texts(value: &Value) -> HashSet<String> {
    let with_secrets = |it: Leaf| unmarked(&it).into_iter().chain([it.text]);
    leaves(value).into_iter().flat_map(with_secrets).collect()
}

fn is_word(text: &str) -> bool {
    text.len() <= LONGEST_WORD && text.chars().skip(1).all(char::is_lowercase)
}

fn finds(scanner: &Scanner, text: &str) -> bool {
    scanner.finds(text) && time::timestamp(text).is_none()
}

/// The secrets in the attributes that `wanted` picks. Of the texts inside one, only some are secret.
fn picked(
    root: &Node,
    value: &Value,
    wanted: fn(&Node) -> bool,
    is_telling: fn(&Leaf) -> bool,
) -> Vec<String> {
    let mut secrets = Vec::new();
    each_picked(root.shape(), value, wanted, |leaves| {
        secrets.extend(leaves.iter().flat_map(unmarked));
        let whole = leaves
            .into_iter()
            .filter(|it| it.key.is_empty() || is_telling(it));
        secrets.extend(whole.map(|it| it.text));
    });
    secrets
}

fn paths_in(root: &Node, value: &Value) -> HashSet<String> {
    let mut paths = HashSet::new();
    walk(root.shape(), value, &mut |node, value| {
        paths.extend((!value.is_null()).then(|| node.path.clone()));
        true
    });
    paths
}

/// A sensitive map also holds regions, hosts and ids, which other attributes have every right to show.
fn is_credential(Leaf { key, text }: &Leaf) -> bool {
    let is_random = |word: &str| {
        word.len() >= 12 && word.contains(char::is_numeric) && word.contains(char::is_alphabetic)
    };
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    !names_an_id(&key.to_lowercase()) && !text.contains(['.', ' ']) && words.any(is_random)
}
