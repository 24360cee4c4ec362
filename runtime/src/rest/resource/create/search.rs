//! Looks for the object that a create may have made, when no answer has said where it is. An
//! object is ours only if it is new and shows every configured value.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;

use super::age;
use super::rivals::{Ticket, evidence};
use crate::Value;
use crate::rest::model::Role;
use crate::rest::reconcile::{Leniency, is_blank, shows};
use crate::rest::resolved::Node;
use crate::rest::resource::answer::Read;
use crate::rest::resource::census::{Collection, End};
use crate::rest::resource::remote::Remote;
use crate::rest::time::Backoff;

/// How long an exact match is awaited before one that the server has respelled will do.
const EXACT_FIRST: Duration = Duration::from_secs(2);

/// How long a search lasts, once the user has asked to stop.
const AFTER_CTRL_C: Duration = Duration::from_secs(3);

pub(super) enum Found {
    Object(Box<Read>),
    Nothing,
    /// There is no way to tell.
    Unknown,
}

/// Whether the create has made its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    Certain,
    Possible,
    /// Possible, and what is at its address may well be another object.
    Contested,
}

pub(super) struct Search<'a> {
    pub remote: &'a Remote<'a>,
    pub configured: &'a Value,
    pub certainty: Certainty,
    pub ticket: Option<&'a Ticket<'a>>,
    /// When the create was sent, by the server's clock.
    pub sent_at: Option<SystemTime>,
}

/// How closely an object has to match.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Match {
    Exact,
    Respelled,
    /// It has the name, and most of the rest.
    Mostly,
}

impl Search<'_> {
    /// Looks for up to `lag`, since a list can be behind a write.
    pub async fn for_up_to(&self, lag: Duration) -> Found {
        self.remote.session.persisting(self.repeat(lag)).await
    }

    async fn repeat(&self, lag: Duration) -> Found {
        let (started, session) = (Instant::now(), &self.remote.session);
        if let Some(ticket) = self.ticket {
            ticket.begin_search(self.configured).await;
        }
        let mut backoff = Backoff::for_polling();
        loop {
            let pause = backoff.pause().min(lag / 5);
            let is_last = started.elapsed() >= lag || pause * 2 > session.time_left();
            if session.context.is_cancelled() && started.elapsed() > AFTER_CTRL_C {
                return self.look(Match::Exact).await;
            }
            let closeness = match self.certainty {
                Certainty::Certain if is_last => Match::Mostly,
                Certainty::Certain if started.elapsed() > EXACT_FIRST => Match::Respelled,
                _ => Match::Exact,
            };
            let found = self.look(closeness).await;
            if !matches!(found, Found::Nothing) || is_last {
                return found;
            }
            if session.pause(pause).await.is_err() {
                return Found::Unknown;
            }
        }
    }

    pub async fn once(&self) -> Found {
        self.look(Match::Exact).await
    }

    /// Reads the address that the user chose, or else searches the list.
    async fn look(&self, closeness: Match) -> Found {
        let (remote, configured) = (self.remote, self.configured);
        if !remote.identity().is_address(configured) {
            return self.in_list(closeness).await.unwrap_or(Found::Unknown);
        }
        let has_more_than_a_name = self.wanted(configured).any(|(it, _)| !it.identity);
        match remote.read(configured).await {
            Ok(Some(read))
                if !read.is_empty(remote.resource)
                    && self.matches(configured, &read.object, closeness)
                    && (has_more_than_a_name || self.certainty != Certainty::Contested) =>
            {
                Found::Object(read.into())
            }
            Ok(None) => Found::Nothing,
            _ => Found::Unknown,
        }
    }

    /// Looks for an object that is new and is what was configured, and claims it.
    async fn in_list(&self, closeness: Match) -> Option<Found> {
        let (identity, configured) = (self.remote.identity(), self.configured);
        let collection = Collection::of(self.remote, configured)?;
        let taken = collection
            .census()
            .await
            .as_ref()
            .filter(|it| it.is_complete)?
            .ids
            .clone();
        let has_evidence = self.wanted(configured).any(|(_, it)| !is_blank(it));
        if !has_evidence && self.certainty != Certainty::Certain {
            return None;
        }
        let listing = collection.list(usize::MAX).await;
        if !matches!(listing.end, End::Whole) {
            return Some(Found::Nothing);
        }
        let rivals = self.ticket.map(Ticket::rivals).unwrap_or_default();
        let (twins, others): (Vec<_>, Vec<_>) = rivals.iter().partition(|it| *it == configured);
        let mut candidates = Vec::new();
        for element in listing.objects {
            if !taken.contains_key(&identity.import_id(&element.address))
                && let Some(read) = self.in_full(element).await
                && self.matches(configured, &read.object, closeness)
                && (closeness == Match::Exact
                    || !others
                        .iter()
                        .any(|it| self.matches(it, &read.object, Match::Respelled)))
            {
                candidates.push(read);
            }
        }
        let mut census = collection.census().await;
        let ids = &mut census.as_mut()?.ids;
        candidates.retain(|it| !ids.contains_key(&identity.import_id(&it.address)));
        // One more than were asked for means that somebody else has made the like.
        if candidates.len() > 1 + twins.len() {
            return None;
        }
        let Some(read) = candidates.pop() else {
            return Some(Found::Nothing);
        };
        ids.insert(identity.import_id(&read.address), read.fingerprint.clone());
        Some(Found::Object(read.into()))
    }

    /// The object of an element that could be ours. A list often shows less than a read does,
    /// and may still show what has been deleted.
    async fn in_full(&self, element: Read) -> Option<Read> {
        let object = &element.address;
        if age::is_older(&element.fingerprint, self.sent_at, age::SKEW_IF_UNLISTED) == Some(true) {
            return None;
        }
        let mut names = self
            .wanted(self.configured)
            .filter(|(it, _)| it.has_role(Role::Name));
        let has_other_name = names.any(|(node, wanted)| {
            let found = object.get(node.name());
            !found.is_null() && !shows(node.shape(), wanted, found, Leniency::Spelling)
        });
        if has_other_name || self.remote.resource.read.items.is_some() {
            return (!has_other_name).then_some(element);
        }
        self.remote.read(object).await.ok()?
    }

    /// The arguments that `configured` sets, and that a read would show.
    fn wanted<'v>(&self, configured: &'v Value) -> impl Iterator<Item = (&Node, &'v Value)> {
        let nodes = evidence(&self.remote.resource.root);
        let wanted = nodes.map(|node| (node, configured.get(node.name())));
        wanted.filter(|(_, wanted)| !wanted.is_null())
    }

    fn matches(&self, configured: &Value, object: &Value, closeness: Match) -> bool {
        let (agreeing, differing): (Vec<_>, Vec<_>) =
            self.wanted(configured).partition(|(node, wanted)| {
                let leniency = match closeness {
                    // The server has found it by that, in whatever spelling.
                    Match::Exact if node.identity => Leniency::Spelling,
                    Match::Exact => Leniency::Reading,
                    Match::Respelled | Match::Mostly => Leniency::Spelling,
                };
                shows(node.shape(), wanted, object.get(node.name()), leniency)
            });
        // A scalar may be respelled beyond recognition, and a field never shown.
        let is_excused = |(node, _): &(&Node, _)| {
            object.get(node.name()).is_null()
                || (node.model.kind.is_scalar() && !node.has_role(Role::Name))
        };
        let shown = differing
            .iter()
            .filter(|(it, _)| !object.get(it.name()).is_null());
        differing.is_empty()
            || (closeness == Match::Mostly
                && differing.iter().all(is_excused)
                && shown.count() <= agreeing.len())
    }
}
