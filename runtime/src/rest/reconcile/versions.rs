//! The versions of one object, under their names, so that none is passed by position.
//!
//! A version that does not exist, or was not seen, is null.

use serde_json::Value as Json;

use crate::value::Value;

/// Declares a struct of versions, in which `get` steps to the same attribute of each.
macro_rules! versions {
    ($(#[$about:meta])* struct $name:ident { $($(#[$doc:meta])* $version:ident,)* }) => {
        $(#[$about])*
        #[derive(Debug)]
        pub(crate) struct $name<'a, V = Value> {
            $($(#[$doc])* pub $version: &'a V,)*
        }

        impl<V: Keyed> $name<'_, V> {
            pub fn get(self, key: &str) -> Self {
                Self { $($version: self.$version.under(key),)* }
            }
        }

        impl<V: Keyed> Default for $name<'_, V> {
            fn default() -> Self {
                Self { $($version: V::NULL,)* }
            }
        }

        impl<V> Copy for $name<'_, V> {}

        impl<V> Clone for $name<'_, V> {
            fn clone(&self) -> Self {
                *self
            }
        }
    };
}

versions! {
    /// What a plan is made from.
    struct Proposal {
        configured,
        prior,
        /// Which attributes the user had set in `prior`.
        marks,
    }
}

versions! {
    /// What a plan or an apply is to do.
    struct Change {
        /// What the user set, write-only values included.
        configured,
        planned,
        /// What was stored.
        prior,
    }
}

impl<'a> Change<'a> {
    /// The same change, towards another plan.
    pub fn planning(self, planned: &'a Value) -> Self {
        Self { planned, ..self }
    }
}

versions! {
    /// A [`Change`] that is about to be written.
    struct BeforeWrite {
        configured,
        planned,
        prior,
        /// A read just before the write.
        before,
    }
}

versions! {
    /// A [`Change`] that has been written.
    struct AfterWrite {
        configured,
        planned,
        prior,
        before,
        /// The write's own answer.
        answer,
        /// A read after it.
        after,
    }
}

versions! {
    /// What the echo of a write is made from.
    struct Echo {
        configured,
        /// What is stored after the write.
        state,
        prior,
        prior_echo,
        /// What the server showed after it.
        read,
    }
}

versions! {
    /// What came of a value that was written.
    struct Outcome {
        wanted,
        shown,
        /// What was stored before the write, and what the server showed then.
        prior,
        before,
    }
}

versions! {
    /// What a refresh compares.
    struct Refresh {
        state,
        /// What the server showed when `state` was stored.
        echo,
        /// What it shows now.
        read,
    }
}

versions! {
    /// A [`Refresh`], and what would come of it.
    struct Drift {
        state,
        /// Which attributes the user had set in `state`.
        marks,
        echo,
        read,
        merged,
    }
}

/// A value that may have attributes or keys.
pub(crate) trait Keyed: 'static {
    const NULL: &Self;

    fn under(&self, key: &str) -> &Self;
}

impl Keyed for Value {
    const NULL: &Self = &Self::Null;

    fn under(&self, key: &str) -> &Self {
        self.get(key)
    }
}

impl Keyed for Json {
    const NULL: &Self = &Self::Null;

    fn under(&self, key: &str) -> &Self {
        &self[key]
    }
}
