//! Where a list's numbered pages start.

use serde_json::json;
use tfgen_runtime::rest::model::Paging;

use crate::learn::engine::Outcome;
use crate::learn::subject::{Object, Subject};

/// `object` makes sure that the list is not empty.
pub fn find_first_page(subject: &mut Subject<'_, '_>, object: &Object) -> Outcome<()> {
    let model = &subject.resource.model;
    let (key, call) = model
        .list
        .as_ref()
        .map_or(("read", &model.read), |it| ("list", it));
    let Some(Paging::Page {
        parameter,
        first: stated @ ..=1,
    }) = &call.paging
    else {
        return Ok(());
    };
    let page = |number| {
        let step = async |context: &_, it: &_| subject.reader.page(context, it, number).await;
        subject.lab.ask(object.handle, step)
    };
    let (Some(zero), Some(one)) = (page(0)?, page(1)?) else {
        return Ok(());
    };
    // Pages that overlap prove nothing: a server may move a page that is out of range to either end.
    let (first, evidence) = match (zero.is_empty(), one.is_empty()) {
        (true, false) => (1, "Page 0 had nothing, and page 1 had elements."),
        (false, _) if zero.iter().all(|it| !one.contains(it)) => {
            (0, "Page 0 had elements that page 1 lacked.")
        }
        _ => return Ok(()),
    };
    if first != *stated {
        let paging = json!({"style": "page", "parameter": parameter, "first": first});
        subject.learn(&[], &format!("{key}.paging"), paging, evidence);
    }
    Ok(())
}
