//! The ways in which a random API may be built, and the model of each.

use fastrand::Rng;

use crate::rest::model::{Attribute, Call, Kind, Paging, Resource};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Create {
    /// A POST, and the server chooses the id. Names may repeat.
    Post,
    /// The same, with no body in its answer.
    Silent,
    /// A POST that overwrites the object of the same name.
    Upsert,
    /// A POST with a name that is the address, refused if that is taken.
    Named,
    /// A PUT at the name.
    Put,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub create: Create,
    pub has_list: bool,
    /// An object has no GET of its own.
    pub reads_from_list: bool,
    /// The number of the first page, which the model does not know.
    pub first_page: usize,
    /// Answers are `{"success": true, "result": …}`.
    pub has_envelope: bool,
    /// A rename is answered with a 200, and not made.
    pub ignores_renames: bool,
}

impl Style {
    pub fn random(random: &mut Rng) -> Self {
        let creates = [
            Create::Post,
            Create::Silent,
            Create::Upsert,
            Create::Named,
            Create::Put,
        ];
        let create = random.choice(creates).unwrap();
        let has_list = matches!(create, Create::Silent | Create::Upsert) || random.u8(..4) > 0;
        Self {
            create,
            has_list,
            reads_from_list: has_list && random.u8(..4) == 0,
            first_page: random.usize(..2),
            has_envelope: random.bool(),
            ignores_renames: random.u8(..4) == 0,
        }
    }

    /// The field that addresses an object.
    pub fn key(self) -> &'static str {
        match self.create {
            Create::Named | Create::Put => "name",
            _ => "id",
        }
    }

    pub fn model(self) -> Resource {
        let item = format!("/widgets/{{{}}}", self.key());
        let unwrap = |call: Call| call.unwrap(if self.has_envelope { "/result" } else { "" });
        let paging = Paging::Page {
            parameter: "page".into(),
            first: 1,
        };
        let list = Call::get("/widgets").items("/result").paging(paging);
        let read = if self.reads_from_list {
            list.clone()
        } else {
            unwrap(Call::get(&item))
        };
        let create = if self.create == Create::Put {
            Call::put(&item)
        } else {
            Call::post("/widgets")
        };
        let mut resource = Resource::new(read)
            .create(unwrap(create))
            .update(unwrap(Call::patch(&item)))
            .delete(Call::delete(&item))
            .identity(&[self.key()])
            .attributes(|a| {
                a.string("id").computed();
                a.string("uuid").computed();
                a.string("name").required();
                a.string("hosts").list();
                a.string("nodes").list().replace();
                a.string("source").replace();
            });
        resource.attributes.push(
            Attribute::new("created_at", Kind::String)
                .computed()
                .clone(),
        );
        resource.list = self.has_list.then_some(list);
        resource
            .unique
            .extend((self.create == Create::Upsert).then(|| "name".into()));
        resource
    }
}
