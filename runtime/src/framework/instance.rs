//! One object of a managed resource.

use crate::value::Value;

/// Everything that the client stores about one object.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// The attributes.
    pub state: Value,
    /// Bytes for the provider alone, stored in the clear. Each answer replaces them.
    pub private: Vec<u8>,
    /// The identity. It arrives null from a client that stores none. Returned null, it is kept as
    /// it was; a [derived](crate::IdentitySchema::derived) one is always taken from `state`.
    pub identity: Value,
}

impl Instance {
    /// An object with no private data.
    pub fn new(state: Value) -> Self {
        Self {
            state,
            ..Self::default()
        }
    }

    /// Sets the private data.
    pub fn with_private(mut self, private: impl Into<Vec<u8>>) -> Self {
        self.private = private.into();
        self
    }

    /// Sets the identity.
    pub fn with_identity(mut self, identity: Value) -> Self {
        self.identity = identity;
        self
    }
}
