//! Changes an object in place: reads it, writes, and checks that the write arrived.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::read::{Found, Seen};
use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::field::folded;
use crate::rest::http::{Failure, Response, Session};
use crate::rest::model::{Call, Method};
use crate::rest::operation::Operation;
use crate::rest::settle::observe::{Write, latest, observe, untaken};
use crate::rest::settle::request::{self, Body, Carry, Sides, Update};
use crate::rest::settle::{self, Memory, is_blank, plan};
use crate::rest::time::Backoff;
use crate::rest::tree::Node;
use crate::{ApplyError, Context, Diagnostic, Instance, UpdateRequest, Value};

/// The most writes that one update makes, as it finds out how to clear an argument.
const MAX_WRITES: usize = 8;
/// How long reads may lag behind a write that the server has confirmed, and one that it has not.
const LAG: [Duration; 2] = [Duration::from_secs(15), Duration::from_millis(400)];

/// What an update is to do.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub intent: &'a Value,
    pub planned: &'a Value,
    pub prior: &'a Value,
    pub memory: &'a Memory,
}

/// What an update has come to so far.
#[derive(Default)]
pub(super) struct Updated {
    /// Where the object is, once the server has accepted a write.
    pub address: Option<Value>,
    pub before: Value,
    pub answer: Value,
    pub after: Value,
}

impl Updated {
    fn write<'a>(&'a self, change: Change<'a>) -> Write<'a> {
        let Change {
            intent,
            planned,
            prior,
            ..
        } = change;
        Write {
            intent,
            planned,
            prior,
            before: &self.before,
            answer: &self.answer,
            after: &self.after,
        }
    }
}

/// What the failed attempts at one update have taught.
struct Tactics {
    whole: bool,
    carry: Carry,
    failed_clears: BTreeMap<String, usize>,
    if_match: bool,
}

impl Managed {
    pub(super) async fn update_object(
        &self,
        context: &Context<Client>,
        request: &UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        let (root, prior, planned) = (&self.root, &request.prior.state, &request.planned.state);
        let session = self.session(context, "update", &[planned, prior, &request.config])?;
        let config = session.client.with_defaults(root, &request.config)?;
        let intent = request::intent(root.shape(), &config, planned);
        let mut memory = self.memory(&request.planned.private)?;

        // A parent that was renamed has been so by now.
        let mut address = locate::address(prior, &memory);
        let parents = self
            .identity_nodes()
            .filter(|node| node.model.replace && node.model.parameter);
        for node in parents.filter(|node| planned.get(node.name()) != prior.get(node.name())) {
            address.set(node.name(), planned.get(node.name()));
        }
        let change = Change {
            intent: &intent,
            planned,
            prior,
            memory: &memory.clone(),
        };
        let mut updated = Updated::default();
        let outcome = async {
            let _turn = self.take_turn(&session, &address).await?;
            if plan::needs_write(root, planned, prior) {
                return self
                    .write_update(&session, change, address.clone(), &mut updated)
                    .await;
            }
            let mut last = None;
            self.await_ready(
                &session,
                std::slice::from_ref(&address),
                Duration::ZERO,
                &mut last,
            )
            .await?;
            updated.after = last.unwrap_or_default().1.value;
            updated.address = Some(address.clone());
            Ok(())
        };
        let outcome = outcome.await;
        let Some(found) = &updated.address else {
            return Err(session
                .diagnose(outcome.err().unwrap_or_else(Failure::cancelled))
                .into());
        };
        if let Err(failure) = outcome {
            // The next plan is to try again, at the object's new address and with any new secret.
            let mut state = self.with_identity(prior, found, true);
            for node in root
                .children
                .iter()
                .filter(|node| node.is_output() && node.is_guarded())
            {
                let issued = settle::without_masks(root.shape(), &updated.answer);
                if !is_blank(issued.get(node.name())) {
                    state.set(node.name(), issued.get(node.name()));
                }
            }
            memory.address.clear();
            return Err(ApplyError::partial(
                session.diagnose(failure),
                self.instance(state, &memory),
            ));
        }
        let planned = &self.settle_identity(planned, found, &mut memory);
        let write = updated.write(Change { planned, ..change });
        let (state, memory) = observe(root, write, &memory);
        self.warn_about(context, write, &state);
        session.client.renames.record(root, prior, &state);
        Ok(self.instance(state, &memory))
    }

    pub(super) async fn write_update(
        &self,
        session: &Session<'_>,
        change: Change<'_>,
        mut address: Value,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let Some(call) = &self.model.update else {
            return Ok(());
        };
        // An update that is also the create has to be taken for a whole write.
        let is_upsert = self
            .model
            .create
            .as_ref()
            .is_some_and(|create| (create.method, &create.path) == (call.method, &call.path));
        let whole = !call
            .partial
            .unwrap_or(call.method != Method::Put && !is_upsert)
            && call.mask.is_none();
        let mut tactics = Tactics {
            whole,
            carry: Carry::Everything,
            failed_clears: BTreeMap::new(),
            if_match: call.if_match,
        };
        let mut current = self.read_before(session, &address).await?;
        updated.before = current.value.clone();
        let mut first_refusal = None;
        let mut conflicts = 0;
        for _ in 0..MAX_WRITES {
            let body = self.body(call, change, &current.value, &tactics);
            let values = self.template_values(change, &address, &current.value);
            let mut request = session.request(call, &values, body.entries.clone())?;
            if let Some(etag) = current.etag.as_ref().filter(|_| tactics.if_match) {
                request.set_header("if-match", etag)?;
            }
            let response = session.send(request.clone()).await?;
            if !response.is_success() {
                let refusal = session.refusal(&response);
                let again = match response.status {
                    428 => !std::mem::replace(&mut tactics.if_match, true),
                    // Someone wrote in between. The body is made anew from what they left.
                    409 | 412 if conflicts < 2 => {
                        conflicts += 1;
                        let fresh = self.read_before(session, &address).await?;
                        let stale = std::mem::replace(&mut current, fresh);
                        (&stale.value, &stale.etag) != (&current.value, &current.etag)
                    }
                    400 | 422 => self.after_refusal(
                        call,
                        change,
                        &current.value,
                        &body,
                        &refusal,
                        &mut tactics,
                    ),
                    _ => false,
                };
                let refusal = if matches!(response.status, 400 | 422) {
                    first_refusal.get_or_insert(refusal).clone()
                } else {
                    refusal
                };
                match updated.address {
                    _ if again => continue,
                    // An earlier write went through, and what it did not achieve is warned about.
                    Some(_) => return Ok(()),
                    None => return Err(refusal),
                }
            }

            if updated.address.is_none() {
                body.uncarried
                    .iter()
                    .for_each(|path| session.context.report(uncarried(path, call)));
            }
            let answer = self.answer_of(session, call, &response);
            let addresses = self.addresses_after(change, &address, &answer);
            updated.address = addresses.first().cloned();
            let is_object = |url: &_| self.identity_in_url(url).is_some();
            match Operation::started(session, call, &values, (&request, &response), is_object)? {
                Some(operation) => operation.finish(session, |_, _| {}).await?,
                None => updated.answer = latest(&self.root, &updated.answer, &answer),
            }
            current = self
                .read_after(session, change, &addresses, &response, updated)
                .await?;
            address = updated.address.clone().unwrap_or(address);

            let untaken = untaken(&self.root, updated.write(change));
            let uncleared: Vec<_> = body
                .clearing
                .iter()
                .filter(|name| untaken.iter().any(|node| node.name() == *name))
                .collect();
            let is_set = |node: &&Node| !change.planned.get(node.name()).is_null();
            if !uncleared.is_empty() {
                uncleared
                    .into_iter()
                    .for_each(|name| *tactics.failed_clears.entry(name.clone()).or_default() += 1);
            } else if !(untaken.iter().any(is_set)
                && self.carry_less(call, change, &current.value, Carry::Simple, &mut tactics))
            {
                return Ok(());
            }
        }
        first_refusal
            .filter(|_| updated.address.is_none())
            .map_or(Ok(()), Err)?;
        updated
            .address
            .as_ref()
            .map(drop)
            .ok_or_else(|| Failure::new(format!("{call} kept failing"), ""))
    }

    async fn read_before(&self, session: &Session<'_>, address: &Value) -> Result<Seen, Failure> {
        match self.fetch(session, address).await? {
            Found::Present(seen) => Ok(seen),
            // A setting that was never made may have nothing to read.
            Found::Gone if self.model.create.is_none() => Ok(Seen::default()),
            Found::Gone => Err(Failure::new(
                format!("The {} no longer exists", self.name),
                "It was deleted after the plan was made. Plan again to create it anew.",
            )),
        }
    }

    fn body(&self, call: &Call, change: Change<'_>, current: &Value, tactics: &Tactics) -> Body {
        let Change {
            intent,
            planned,
            prior,
            memory,
        } = change;
        let update = Update {
            memory,
            whole: tactics.whole,
            encoding: call.encoding,
            carry: tactics.carry,
            failed_clears: &tactics.failed_clears,
        };
        // If the read showed nothing, state is the best account of what there is to keep.
        let current = if current.is_null() { prior } else { current };
        update.body(
            &self.root,
            Sides {
                intent,
                planned,
                prior,
                current,
            },
        )
    }

    /// The values for the call's templates and [`Call::always`]: the object's present address,
    /// what the user set, and for the rest, such as a revision, what the server has now.
    fn template_values(&self, change: Change<'_>, address: &Value, current: &Value) -> Value {
        let shown = settle::without_masks(self.root.shape(), current);
        settle::object(self.root.shape(), |node| {
            let sources = if node.identity {
                [address; 3]
            } else {
                [change.intent, &shown, change.prior]
            };
            let mut values = sources.into_iter().map(|source| source.get(node.name()));
            values
                .find(|value| !value.is_null() && value.is_known())
                .cloned()
                .unwrap_or_default()
        })
    }

    /// Changes tactics after a 400 or 422, unless it is the user's own value that was refused.
    fn after_refusal(
        &self,
        call: &Call,
        change: Change<'_>,
        current: &Value,
        body: &Body,
        refusal: &Failure,
        tactics: &mut Tactics,
    ) -> bool {
        let words: Vec<String> = refusal
            .detail
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(|word| folded(word).collect())
            .collect();
        let is_named = |node: &Node| {
            node.update
                .keys()
                .last()
                .is_some_and(|key| words.contains(&folded(key).collect()))
        };
        let clearing = || {
            body.clearing
                .iter()
                .filter_map(|name| self.root.child(name))
        };
        let mut blamed: Vec<_> = clearing().filter(|node| is_named(node)).collect();
        if blamed.is_empty() {
            let named = || self.root.children.iter().filter(|node| is_named(node));
            let is_users = |node: &Node| !change.intent.get(node.name()).is_null();
            if named().next().is_some() && named().all(is_users) {
                return false;
            }
            blamed = clearing()
                .filter(|_| named().next().is_none() || tactics.whole)
                .collect();
        }
        blamed.iter().for_each(|node| {
            *tactics
                .failed_clears
                .entry(node.name().to_owned())
                .or_default() += 1
        });
        if !blamed.is_empty() {
            return true;
        }
        tactics.failed_clears.clear();
        [Carry::Simple, Carry::Nothing]
            .into_iter()
            .any(|carry| self.carry_less(call, change, current, carry, tactics))
    }

    /// Repeats less of what the user left alone, if that changes the body. A whole write cannot.
    fn carry_less(
        &self,
        call: &Call,
        change: Change<'_>,
        current: &Value,
        carry: Carry,
        tactics: &mut Tactics,
    ) -> bool {
        if tactics.whole || carry >= tactics.carry {
            return false;
        }
        let before = self.body(call, change, current, tactics).entries;
        tactics.carry = carry;
        self.body(call, change, current, tactics).entries != before
    }

    /// Where the object may be after a write that could have renamed it, best guess first.
    fn addresses_after(&self, change: Change<'_>, address: &Value, answer: &Value) -> Vec<Value> {
        let Change { planned, prior, .. } = change;
        let mut as_planned = address.clone();
        let mut respelled = address.clone();
        for node in self
            .identity_nodes()
            .filter(|node| planned.get(node.name()) != prior.get(node.name()))
        {
            let name = node.name();
            if locate::is_set(planned.get(name)) {
                as_planned.set(name, planned.get(name));
                respelled.set(name, planned.get(name));
            } else if let Some(id) = prior.get(name).as_str() {
                let names = plan::NAMES
                    .iter()
                    .filter_map(|name| prior.get(name).as_str().zip(planned.get(name).as_str()));
                respelled.set(
                    name,
                    names.fold(id.to_owned(), |id, (old, new)| id.replacen(old, new, 1)),
                );
            }
        }
        let answered = self.with_identity(&as_planned, answer, true);
        let renames = self
            .identity_nodes()
            .any(|node| !node.model.replace && planned.get(node.name()) != prior.get(node.name()));
        let mut addresses = Vec::new();
        // Unless a rename was planned, an id in the answer may well be an operation's.
        let guesses = if renames {
            [answered, as_planned, respelled]
        } else {
            [as_planned, answered, respelled]
        };
        for guess in guesses.into_iter().chain([address.clone()]) {
            if !addresses.contains(&guess) {
                addresses.push(guess);
            }
        }
        addresses
    }

    /// Reads until the object is ready and shows the write, or it is clear that it will not.
    async fn read_after(
        &self,
        session: &Session<'_>,
        change: Change<'_>,
        addresses: &[Value],
        response: &Response,
        updated: &mut Updated,
    ) -> Result<Seen, Failure> {
        let by_answer = Write {
            after: &updated.answer,
            ..updated.write(change)
        };
        let is_confirmed = response.status == 202
            || (!updated.answer.is_null() && untaken(&self.root, by_answer).is_empty());
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            let mut last = None;
            let outcome = self
                .await_ready(session, addresses, LAG[0], &mut last)
                .await;
            let (index, seen) = last.unwrap_or_default();
            updated.address = addresses.get(index).cloned();
            updated.after = seen.value.clone();
            outcome?;
            if untaken(&self.root, updated.write(change)).is_empty()
                || started.elapsed() > LAG[usize::from(!is_confirmed)]
            {
                return Ok(seen);
            }
            session.pause(backoff.pause()).await?;
        }
    }

    /// Says what the update did not do, and what it did unasked.
    fn warn_about(&self, context: &Context<Client>, write: Write<'_>, state: &Value) {
        for node in untaken(&self.root, write) {
            let name = node.name();
            context.report(if state.get(name).is_null() {
                not_cleared(name)
            } else {
                super::plan::ignored(name)
            });
        }
        for node in self.root.children.iter().filter(|_| !write.after.is_null()) {
            let name = node.name();
            let [prior, planned, before, answer, after] = [
                write.prior,
                write.planned,
                write.before,
                write.answer,
                write.after,
            ]
            .map(|value| value.get(name));
            if node.is_guarded() && node.is_output() {
                let issued = settle::without_masks(self.root.shape(), write.answer);
                if !is_blank(issued.get(name))
                    && answer != state.get(name)
                    && answer != after
                    && answer != before
                {
                    let detail = format!(
                        "The update's answer held a new `{name}`, which the plan had promised would not change, so state still has the old one. The provider must mark it `volatile`."
                    );
                    context.report(
                        Diagnostic::warning(format!("`{name}` was replaced by the server"))
                            .detail(detail)
                            .at(name),
                    );
                }
            } else if node.is_readable()
                && !node.is_output()
                && !node.is_guarded()
                && planned == prior
                && !is_blank(before)
                && is_blank(after)
            {
                let detail = "The update was not meant to change it, but a read right after it showed no value.";
                context.report(
                    Diagnostic::warning(format!("The API blanked `{name}`"))
                        .detail(detail)
                        .at(name),
                );
            }
        }
    }
}

fn not_cleared(name: &str) -> Diagnostic {
    let detail = format!(
        "`{name}` was removed from the configuration, but the API still has its value. That may \
         simply be the server's default. If it is not, set the value that you want."
    );
    Diagnostic::warning(format!("`{name}` may not have been cleared"))
        .detail(detail)
        .at(name)
}

fn uncarried(path: &str, call: &Call) -> Diagnostic {
    let detail = format!(
        "{call} replaces the whole object, and the API does not show `{path}`, so there was no value \
         to send back. If it had one, the server may have cleared it. Set it in the configuration \
         to keep it."
    );
    Diagnostic::warning(format!("The update was sent without `{path}`")).detail(detail)
}
