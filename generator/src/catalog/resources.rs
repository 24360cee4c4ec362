//! A model's resources as the engine resolves them, and which lie under which, as their paths tell.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::sync::Arc;

use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::resolved::{Call, Resource, Template};

#[derive(Default)]
pub struct Resources {
    /// Names have no provider's prefix, here and in each resource.
    pub by_name: BTreeMap<String, Arc<Resource>>,
    /// Those that can be created, each with its object's path, by the outline of that.
    by_outline: HashMap<String, Vec<(Arc<Resource>, Template)>>,
}

pub struct Parent<'a> {
    pub resource: &'a Resource,
    /// Each attribute of the child, with that of the parent whose value it takes. In path order.
    pub links: Vec<(&'a str, &'a str)>,
}

impl Resources {
    pub fn new(model: &Model) -> Self {
        let mut all = Self::default();
        for (name, resource) in &model.resources {
            let resource = Arc::new(Resource::new(name, resource.clone()));
            let read = Some(&resource.read).filter(|call| call.items.is_none());
            let updates = resource.update.iter().map(|write| &write.call);
            for call in read.into_iter().chain(&resource.delete).chain(updates) {
                let outline = outline(&call.path);
                if resource.create.is_some() && outline.ends_with("{}") {
                    let alike = all.by_outline.entry(outline).or_default();
                    alike.push((resource.clone(), call.path.clone()));
                }
            }
            all.by_name.insert(name.clone(), resource);
        }
        all
    }

    /// The resources whose path is the longest that starts the path of `call`.
    pub fn parents<'a>(&'a self, call: &'a Call) -> Vec<Parent<'a>> {
        self.around(call, false)
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    /// The resources at each path that starts the path of `call`, the longest first. That path itself
    /// may count `as_well`.
    pub fn around<'a>(&'a self, call: &'a Call, as_well: bool) -> Vec<Vec<Parent<'a>>> {
        let outline = outline(&call.path);
        let starts = outline.rmatch_indices('/').map(|(at, _)| &outline[..at]);
        let starts = as_well.then_some(&*outline).into_iter().chain(starts);
        let parent = |(resource, path): &'a (Arc<Resource>, Template)| Parent {
            resource,
            links: call.path.sources().zip(path.sources()).collect(),
        };
        let levels = starts.filter_map(|start| self.by_outline.get(start));
        levels.map(|it| it.iter().map(parent).collect()).collect()
    }
}

/// A path with `{}` for each segment that has a placeholder.
fn outline(path: &Template) -> String {
    let Ok(path) = path.fill::<Infallible>(|_| Ok("{}".into()));
    let path = path.split('?').next().unwrap_or_default();
    let segments = path.trim_end_matches('/').split('/');
    let segments = segments.map(|it| if it.contains('{') { "{}" } else { it });
    segments.collect::<Vec<_>>().join("/")
}
