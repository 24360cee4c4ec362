//! Makes up arguments that both the attributes and the description's schemas allow.

mod category;
mod invented;
mod modes;
mod others;
mod sampler;
mod schemas;
mod vary;

pub use category::{Category, has_known_form, is_hidden, is_id, is_name};
pub use invented::Invented;
pub use modes::keeps_mode;
pub use others::{OtherObjects, Risk};
pub use sampler::{Arguments, Sampler};
pub use schemas::{ObjectSchemas, Slot};
pub use vary::first_element;
