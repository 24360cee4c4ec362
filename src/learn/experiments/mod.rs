//! The experiments on one resource, in their order. Each module asks one question, and keeps what it
//! has seen in the `notes` until there is enough for a fact.
//!
//! Updates come first, all on one object. The questions that need a create follow, with one object
//! alive at a time, so that a quota or a fixed name is no obstacle.

mod calls;
mod changes;
mod clearing;
mod collections;
mod creates;
mod defaults;
mod deletion;
mod duplicates;
mod fixed;
mod notes;
mod omissions;
mod outputs;
mod paging;
mod required;
mod second_chance;
mod states;
mod synonyms;
mod values;
mod visibility;
mod waiting;
mod writes;

use tfgen_runtime::rest::resolved::Resource;

use super::engine::{Outcome, Stop};
use super::findings::Study;
use super::lab::Lab;
use super::parents::first_object;
use super::subject::{Subject, stop_for};
use notes::Notes;

/// What it has found holds even if it ends early. The user may have named the resource.
pub fn run<'a>(lab: &mut Lab<'a>, resource: &'a Resource, is_named: bool) -> Study {
    let (mut subject, mut notes) = (Subject::new(lab, resource), Notes::default());
    subject.study.stop = conduct(&mut subject, &mut notes, is_named).err();
    fixed::conclude(&mut subject, &mut notes);
    calls::conclude(&mut subject, &notes);
    visibility::conclude(&mut subject, &notes);
    defaults::conclude(&mut subject, &notes);
    outputs::conclude(&mut subject, &notes);
    deletion::conclude(&mut subject, &notes);
    waiting::conclude(&mut subject);
    subject.study
}

fn conduct<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    is_named: bool,
) -> Outcome<()> {
    let resource = subject.resource;
    let case = subject
        .lab
        .builder
        .bare_case(resource, is_named)
        .map_err(stop_for)?;
    if resource.create.is_none() && !case.is_under_own_parent() {
        return Err(Stop::Skipped(
            "it changes an object that is there already".into(),
        ));
    }
    let object = first_object(subject)?;
    subject.study.has_begun = true;
    duplicates::clear_shared_values(subject, notes, &object)?;
    paging::find_first_page(subject, &object)?;
    let object = required::drop_spare_extras(subject, notes, object)?;
    let mut object = changes::try_each(subject, notes, object)?;
    if subject.can_renew() {
        deletion::discard(subject, notes, object)?;
        creates::try_what_updates_did_not_take(subject, notes)?;
        second_chance::offer(subject, notes)?;
        fixed::assume(subject, notes)?;
        object = subject.make_bare()?;
    }
    outputs::find_stamps(subject, notes, &mut object)?;
    omissions::find_what_is_kept(subject, notes, &mut object)?;
    if subject.can_renew() {
        let first = object.first_config.clone();
        if object.config == first
            || subject
                .write(&mut object, &first, &subject.writer.clone())?
                .is_ok()
        {
            duplicates::create_again(subject, notes, &object)?;
        }
        deletion::discard(subject, notes, object)?;
        let fullest = creates::try_what_updates_took(subject, notes)?;
        if let Some(fullest) = &fullest {
            creates::try_unseen(subject, notes, fullest)?;
        }
        required::leave_each_out(subject, notes, fullest.as_ref())?;
        defaults::vary_the_rest(subject, notes)?;
        defaults::gather_witnesses(subject, notes)?;
    } else {
        required::believe_refusals(subject);
    }
    Ok(())
}
