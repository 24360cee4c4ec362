//! Commands that turn a flag on and off: `enable_backups`, `lock` and `unlock`.

use tfgen_runtime::rest::model::Change;

use super::command::Command;
use super::finder::{Finder, Standing, slot_ref};
use super::names::is_named;
use super::verb::Kind;
use crate::infer::operation::purpose;
use crate::infer::shape::Form;
use crate::infer::vocabulary::{OPPOSITES, TURNS_OFF, TURNS_ON};
use crate::spec::Method;
use crate::words::among;

pub fn find<'a>(finder: &mut Finder<'a, '_, '_>, commands: &[Command<'a>]) {
    let is_plain =
        |it: &&Command| it.key.is_none() && it.verb.kind != Kind::Discard && !it.is_on_item;
    for (at, standing) in finder.open() {
        if finder.shape(at).form != Form::Bool {
            continue;
        }
        let name = finder.slot(at).name.clone();
        let [on, off] = [true, false].map(|wanted| {
            let mut all = commands.iter().filter(is_plain);
            all.find(|it| turns(finder, it, &name) == Some(wanted))
        });
        finder.attempt(|finder| {
            let mut change = Change::new().attributes(&[&slot_ref(at)]);
            let mut call =
                |command| finder.complete(finder.draft(command, &[]), &mut change, false);
            let (set, unset) = (on.and_then(&mut call), off.and_then(&mut call));
            // What cannot be undone, as `approve` cannot, is an event and no setting.
            let count = set.iter().chain(&unset).count();
            let needed = if standing == Standing::Fixed { 1 } else { 2 };
            (change.set, change.unset) = (set, unset);
            let slot = finder.slot(at);
            let written = slot.any()?.clone();
            (count >= needed).then_some((change, vec![(at, written)]))
        });
    }
}

/// The value that a command gives to the flag of this name, if it is about that.
fn turns(finder: &Finder, command: &Command, flag: &str) -> Option<bool> {
    let (verb, flag) = (&command.verb, flag.strip_prefix("is_").unwrap_or(flag));
    let is_delete = command.operation.method == Method::Delete;
    if command.fields.iter().any(|it| is_named(&it.name, flag)) {
        return None;
    }
    // One word, whether or not it is known for a verb.
    if let ("", word) | (word, "") = (&*verb.word, &*verb.subject) {
        let opposite = opposite(word);
        if is_state_after(word, flag) {
            return Some(!is_delete);
        } else if opposite.is_some_and(|it| is_state_after(it, flag)) {
            return (!is_delete).then_some(false);
        }
    }
    if let Some(state) = verb.subject.strip_prefix("make_") {
        return (state == flag || opposite(state) == Some(flag)).then_some(state == flag);
    }
    let is_about_itself =
        verb.subject.is_empty() && among(flag, "active enabled") && verb.word.ends_with("able");
    if !is_named(&verb.subject, flag) && !is_about_itself {
        return None;
    }
    let (operation, purpose) = (command.operation, purpose(command.operation));
    let says =
        |words| among(&verb.word, words) || (verb.word.is_empty() && purpose.opens_with(words));
    // A POST to `…/backups` may make one, and a DELETE remove them all. With a PUT they are a switch.
    let put = finder.facts.context.routes.of(operation).get(Method::Put);
    let is_switch = !verb.word.is_empty() || put.is_some_and(|it| it.body.is_none());
    match verb.kind {
        _ if says(TURNS_ON) => Some(true),
        _ if says(TURNS_OFF) => Some(false),
        Kind::Remove if is_switch && verb.word != "delete" => Some(false),
        Kind::Add | Kind::Set if is_switch && operation.body.is_none() => Some(true),
        _ => None,
    }
}

fn opposite(word: &str) -> Option<&str> {
    let mut pairs = OPPOSITES
        .split_ascii_whitespace()
        .filter_map(|it| it.split_once('/'));
    let listed = pairs.find_map(|pair| match pair {
        (one, other) | (other, one) if one == word => Some(other),
        _ => None,
    });
    listed.or(word.strip_prefix("un"))
}

/// As `locked` is after `lock`, `pinned` after `pin`, and `active` after `activate`.
fn is_state_after(verb: &str, flag: &str) -> bool {
    let stem = verb.strip_suffix('e').unwrap_or(verb);
    let ending = flag.strip_prefix(stem).filter(|_| !stem.is_empty());
    let is_doubled = |it: &str| {
        it.strip_suffix("ed")
            .is_some_and(|it| it.len() == 1 && stem.ends_with(it))
    };
    ending.is_some_and(|it| it == "ed" || is_doubled(it))
        || verb
            .strip_suffix("ate")
            .is_some_and(|it| flag.strip_suffix('e') == Some(it))
}
