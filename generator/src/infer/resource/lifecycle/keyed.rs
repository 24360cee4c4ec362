//! Collections that a parameter picks, such as `/rows/{table}` for `/rows/{table}/{id}`.

use crate::infer::context::Context;
use crate::infer::payload;
use crate::infer::route::{Route, Segment};
use crate::spec::Method;

/// The path that lists an item which has several keys.
pub fn keyed_collection<'a, 'r>(
    context: &Context<'a>,
    item: &'r Route<'a>,
) -> Option<&'r [Segment<'a>]> {
    let (_, above) = item.segments.split_last()?;
    if above.len() <= item.stem().len() {
        return None;
    }
    payload::listing(context, context.routes.find(above, Method::Get)?)?;
    Some(above)
}

/// Whether a path that ends in a parameter is no item, so that its POST adds one and its DELETE
/// removes many.
pub fn is_keyed_collection<'a>(context: &Context<'a>, route: &Route<'a>) -> bool {
    if !route.is_item() || !route.has(Method::Post) || route.has(Method::Put) {
        return false;
    }
    let below = [&route.segments[..], &[Segment::Parameter("")]].concat();
    let Some(delete) = context.routes.find(&below, Method::Delete) else {
        return false;
    };
    let item = context.routes.of(delete);
    item.has(Method::Get) && !item.has(Method::Post) && keyed_collection(context, item).is_some()
}
