//! Data sources: one for each GET that answers with described JSON and does nothing, and for each
//! POST that only lists.

use std::collections::HashMap;
use std::ptr;

use tfgen_runtime::rest::model::DataSource;

use super::Explanation;
use super::attribute::{Slot, Tree, is_ignored};
use super::context::Context;
use super::findings::{Definition, Draft, Findings};
use super::naming::Proposal;
use super::operation::{describe, has_status, is_query, path_parameters};
use super::paging::{self, pages_by};
use super::payload::{self, Listing, Payload};
use super::resource::Found;
use super::route::{Route, outline};
use super::search::Search;
use super::secrets::names_a_secret;
use super::side_effect::does_something;
use super::vocabulary::{PAGING_FIELDS, SECRET_PATHS};
use super::{call, key};
use crate::annotations::Step;
use crate::fail;
use crate::report::Diagnostic;
use crate::spec::{Method, Operation};
use crate::words::{among, singular, snake};

pub fn find<'a>(context: &Context<'a>, resources: &[Found<'a>], findings: &mut Findings<'a>) {
    let mut owners = HashMap::new();
    for resource in resources {
        for operation in resource.read.into_iter().chain(resource.list) {
            owners.entry(ptr::from_ref(operation)).or_insert(resource);
        }
    }
    let candidate = |operation| Candidate {
        context,
        operation,
        route: context.routes.of(operation),
        owner: owners.get(&ptr::from_ref(operation)).copied(),
    };
    let mut candidates: Vec<_> = context.api.operations.iter().map(candidate).collect();
    // Items come first, so that a list can be named after its item.
    candidates.sort_by_key(|candidate| !candidate.route.is_item());
    let mut items = ItemDrafts::new();
    for candidate in candidates {
        candidate.add_to(findings, &mut items);
    }
}

/// The draft that reads one item of each collection, by the collection's outline.
type ItemDrafts = HashMap<String, usize>;

/// An operation that may become a data source.
struct Candidate<'a, 'c> {
    context: &'c Context<'a>,
    operation: &'a Operation,
    route: &'c Route<'a>,
    /// The resource whose read or list it is.
    owner: Option<&'c Found<'a>>,
}

impl<'a> Candidate<'a, '_> {
    fn add_to(&self, findings: &mut Findings<'a>, items: &mut ItemDrafts) {
        let operation = self.operation;
        let is_get = operation.method == Method::Get;
        let is_taken = findings.is_used(operation) && self.owner.is_none();
        let is_guessed = !self.is_entitys();
        if !is_get && (is_taken || (is_guessed && !is_query(self.route, operation))) {
            return;
        }
        if is_guessed
            && self.owner.is_none()
            && is_get
            && does_something(self.context, self.route, operation)
        {
            return;
        }
        let listing = match self.resource_read() {
            Some(_) => None,
            None => payload::listing(self.context, operation),
        };
        let built = match &listing {
            Some(listing) => self.list(listing),
            None if is_get => self.one(),
            None => return,
        };
        let mut draft = match built {
            Ok(draft) => draft,
            Err(error) => return findings.refuse(operation, error.message),
        };
        let collection = outline(self.route.stem());
        let is_item = self.route.is_item();
        let item = items.get(&collection).copied().filter(|_| !is_item);
        let resource = self.owner.filter(|it| it.names_object).map(|it| it.draft);
        if listing.is_some() || self.is_poorly_described_list(item) {
            draft.proposal = draft.proposal.plural();
            draft.proposal.follows = resource.or(item);
        } else {
            if self.resource_read().is_some() {
                draft.proposal.follows = resource.or(item);
            }
            if is_item {
                items.entry(collection).or_insert(findings.drafts.len());
            }
        }
        findings.add(draft);
    }

    /// Whether an annotation says that it reads an entity.
    fn is_entitys(&self) -> bool {
        let mut reads = self
            .context
            .entities
            .iter()
            .filter_map(|it| it.first(Step::Read));
        reads.any(|it| ptr::eq(it, self.operation))
    }

    /// The resource whose read it is.
    fn resource_read(&self) -> Option<&Found<'a>> {
        self.owner
            .filter(|owner| owner.read.is_some_and(|read| ptr::eq(read, self.operation)))
    }

    /// A collection's answer is a list, however poorly it is described. `item` reads one of its
    /// items.
    fn is_poorly_described_list(&self, item: Option<usize>) -> bool {
        match self.owner {
            Some(_) => self.resource_read().is_none(),
            None => item.is_some() && self.object().fields.is_empty(),
        }
    }

    fn object(&self) -> Payload<'a> {
        match self.resource_read() {
            Some(resource) => resource.object.clone(),
            None => payload::response(&self.context.shapes, self.operation, &self.route.noun, &[]),
        }
    }

    /// The data source for one object.
    fn one(&self) -> Result<Draft<'a>, Diagnostic> {
        let (context, operation, route) = (self.context, self.operation, self.route);
        if let Some(media_type) = payload::non_json_answer(&context.shapes, operation) {
            fail!("response-body", "it answers with `{media_type}`, not JSON");
        }
        let object = self.object();
        if object.fields.is_empty()
            && payload::answer(&context.shapes, operation).is_none()
            && !has_status(operation, 200)
        {
            fail!(
                "response-body",
                "it answers with no body, so there is nothing to read"
            );
        }
        let mut slots = self.outputs(&object);
        let mut source = DataSource::new(call::of(context, operation).unwrap(&object.pointer));
        let mut tree = Tree::new(&context.shapes, &route.subject());
        let mut inputs = call::Inputs::of(context, operation, &source.read);
        inputs.known = match self.resource_read() {
            Some(resource) => resource.names_in(operation),
            None => Vec::from_iter(self.key_name(&slots)),
        };
        inputs.add(&mut tree, &mut source.read, &mut slots);
        let mut explanation = context.explanation("data", operation);
        if object.fields.is_empty() {
            let name = tree.names.claim("result");
            tree.add_result(&name, &object).sensitive |= route.words().any(is_credential);
            source.results = Some(name);
            explanation.because("its answer has no described fields, so `result` holds all of it");
        } else {
            tree.add_all(&mut slots);
            explanation.because("it answers with one object");
            let search = self.search();
            if let Some((call, names)) =
                search.and_then(|it| it.add(&mut tree, &source.read, &slots))
            {
                let names = names.join("` or `");
                explanation.because(format!("`{call}` finds it by `{names}`"));
                source.search = Some(call);
            }
        }
        let proposal = Proposal::new(context, route);
        let proposal = if route.is_item() {
            proposal.singular()
        } else {
            proposal.with_owner()
        };
        Ok(self.draft(source, tree, proposal, explanation))
    }

    /// Its resource's list, or else its collection's.
    fn search(&self) -> Option<Search<'a, '_>> {
        let (context, read) = (self.context, self.operation);
        let list = (self.resource_read().and_then(|it| it.list))
            .or_else(|| context.routes.find(self.route.stem(), Method::Get))?;
        self.route.is_item().then_some(Search {
            context,
            read,
            list,
        })
    }

    fn outputs(&self, object: &Payload) -> Vec<Slot> {
        let (context, fields) = (self.context, object.fields.iter());
        let former = || {
            context
                .guidance
                .former_attributes(&context.explanation("data", self.operation).key)
        };
        let former = if context.shapes.have_marks {
            former()
        } else {
            &[]
        };
        fields
            .filter(|field| !self.context.shapes.of(field).write_only)
            .filter(|field| !(object.json_api && &*field.name == "resource_type"))
            .map(Slot::output)
            .filter(|it| !is_ignored(&context.shapes, it, former))
            .collect()
    }

    /// An item's last parameter, and the output whose name it takes since both are one value.
    fn key_name(&self, outputs: &[Slot]) -> Option<(&'a str, String)> {
        if !self.route.is_item() {
            return None;
        }
        let key = path_parameters(self.operation).pop()?;
        let found =
            key::Search::new(&self.context.shapes, outputs, key, &self.route.noun).by_name()?;
        Some((&key.name, outputs[found.slot].name.clone()))
    }

    /// The data source for a list, whose elements are in `items`.
    fn list(&self, listing: &Listing<'a>) -> Result<Draft<'a>, Diagnostic> {
        let (context, operation, route) = (self.context, self.operation, self.route);
        let mut call = paging::list_call(context, operation, listing);
        let mut explanation = context.explanation("data", operation);
        let mut slots = Vec::new();
        if operation.method == Method::Post {
            slots = call::body_slots(context, operation, &mut call)?;
            explanation.because("it is a POST that only lists");
        } else {
            explanation.because("it answers with a list");
        }
        if call.paging.is_some() {
            slots.retain(|slot| {
                let turns_pages = slot.any().is_some_and(|it| pages_by(&call, &it.pointer()));
                !turns_pages && !among(&slot.name, PAGING_FIELDS)
            });
        }
        let mut tree = Tree::new(&context.shapes, &route.noun);
        // The provider that annotations were written for calls them as the answer does.
        let holder = listing.items.rsplit('/').next().filter(|it| !it.is_empty());
        let former = context.guidance.former_attributes(&explanation.key);
        let is_as_answered = self.is_entitys() && former.iter().all(|it| it.name != "items");
        let results = tree.names.claim(&snake(if is_as_answered {
            holder.unwrap_or("data")
        } else {
            "items"
        }));
        let inputs = call::Inputs::of(context, operation, &call);
        inputs.add(&mut tree, &mut call, &mut slots);
        tree.add_all(&mut slots);
        tree.add_results(&results, &listing.element);
        let mut source = DataSource::new(call);
        source.results = Some(results);
        Ok(self.draft(source, tree, Proposal::new(context, route), explanation))
    }

    fn draft(
        &self,
        mut source: DataSource,
        tree: Tree,
        proposal: Proposal,
        mut explanation: Explanation,
    ) -> Draft<'a> {
        source.attributes = tree.finish(&self.context.guidance, &mut explanation);
        source.description = describe(self.operation);
        source.deprecated = self.operation.deprecated;
        Draft {
            definition: Definition::DataSource(Box::new(source)),
            proposal,
            explanation,
            operations: vec![self.operation],
        }
    }
}

/// A word of a path under which an answer that is not described may hold a secret.
fn is_credential(word: &str) -> bool {
    (names_a_secret(&singular(word)) && word != "pins") || among(word, SECRET_PATHS)
}
