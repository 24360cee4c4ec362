//! The one declaration of each key of the model.
//!
//! ```text
//! /// What it means, to Rust's readers and in the reference of `tfgen.yaml`.
//! name: Type => BUILDER, DIFF;
//! ```
//!
//! That gives the field and its builder method here. The generator makes the key of `tfgen.yaml`,
//! its JSON Schema, the printed Rust and the comparison in `tfgen diff` from the same line.
//!
//! | `BUILDER` | The method |
//! |---|---|
//! | `flag` | Takes nothing, and sets it |
//! | `text`, `texts` | Takes a `&str`, or a `&[&str]` |
//! | `value(T)`, `boxed(T)` | Takes a `T` |
//! | `entry`, `entry(T)` | Adds a text, or a `T`, to a map |
//! | `element(T)` | Adds a `T` to a list |
//! | `attributes` | Takes a function that declares attributes |
//! | `own` | Is written by hand |
//! | `new`, `none` | There is none: `new` takes the value, or no provider needs it |
//!
//! The method has the key's name, unless `as other_name` follows.
//!
//! | `DIFF` | A change is |
//! |---|---|
//! | `Compatible`, `Breaking` | That |
//! | `BreakingToAdd` | Breaking, unless it unsets the key |
//! | `BreakingToRemove` | Breaking, unless the key was unset |
//! | `Nested` | What the keys inside say. Setting or unsetting the whole is compatible. |
//! | `Custom` | Judged by code of its own, in the generator's `lock::compare` |
//! | `Ignored` | Not reported: the key is prose, history that the lock keeps, or only steers a second look |

/// Declares structs of the model, and a macro that hands their keys to the generator.
macro_rules! records {
    (
        macro $export:ident;
        $(
            $(#[doc = $about:literal])*
            pub struct $record:ident {$(
                $(#[doc = $doc:literal])+
                $key:ident: $type:ty => $shape:ident $(($value:ty))? $(as $alias:ident)?, $diff:ident;
            )*}
            #[doc = $about_new:literal]
            pub fn new($($argument:ident: $argument_type:ty),*);
        )*
    ) => {
        $(
            $(#[doc = $about])*
            #[derive(Clone, Debug, Default, PartialEq)]
            #[non_exhaustive]
            pub struct $record {
                $($(#[doc = $doc])+ pub $key: $type,)*
            }

            impl $record {
                #[doc = $about_new]
                pub fn new($($argument: $argument_type),*) -> Self {
                    Self { $($argument: $argument.into(),)* ..Default::default() }
                }

                $(builder!($shape $(($value))?, $record $key [$($alias)? $key]);)*
            }
        )*

        #[cfg(feature = "source")]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $export {
            ($then:ident) => {$(
                $then! {
                    $record($($argument)*)
                    $($key: $shape [$($alias)? $key], $diff, concat!($($doc),+);)*
                }
            )*};
        }
    };
}

/// Calls the macro `$then` with each struct of the model, in this form:
///
/// ```text
/// Struct(arguments of new) key: builder [method key], diff, meaning; …
/// ```
#[cfg(feature = "source")]
#[doc(hidden)]
#[macro_export]
macro_rules! each_record {
    ($then:ident) => {
        $crate::attribute_records!($then);
        $crate::call_records!($then);
        $crate::change_records!($then);
        $crate::provider_records!($then);
        $crate::type_records!($then);
        $crate::upgrade_records!($then);
    };
}

/// What each shape of builder takes, and does to its `field`.
macro_rules! builder {
    (flag, $($of:tt)*) => { method!($($of)* "Sets" () |field| *field = true); };
    (text, $($of:tt)*) => {
        method!($($of)* "Sets" (text: &str) |field| *field = text.to_owned().into());
    };
    (texts, $($of:tt)*) => {
        method!($($of)* "Sets" (texts: &[&str]) |field| {
            *field = texts.iter().map(|&text| text.into()).collect()
        });
    };
    (value($type:ty), $($of:tt)*) => {
        method!($($of)* "Sets" (value: $type) |field| *field = value.into());
    };
    (boxed($type:ty), $($of:tt)*) => {
        method!($($of)* "Sets" (value: $type) |field| *field = Some(Box::new(value)));
    };
    (entry, $($of:tt)*) => {
        method!($($of)* "Adds to" (key: &str, text: &str) |field| field.insert(key.into(), text.into()));
    };
    (entry($type:ty), $($of:tt)*) => {
        method!($($of)* "Adds to" (key: &str, value: $type) |field| field.insert(key.into(), value));
    };
    (element($type:ty), $($of:tt)*) => {
        method!($($of)* "Adds to" (value: $type) |field| field.push(value));
    };
    (attributes, $($of:tt)*) => {
        method!($($of)* "Sets" (declare: fn(&mut Attributes)) |field| {
            *field = Attributes::collect(declare)
        });
    };
    (own, $($of:tt)*) => {};
    (new, $($of:tt)*) => {};
    (none, $($of:tt)*) => {};
}

macro_rules! method {
    // A large provider makes a hundred thousand calls of an attribute's builders, and references
    // compile to the least code and stack.
    (Attribute $key:ident [$name:ident $($_:ident)?] $verb:literal ($($arguments:tt)*) |$field:ident| $body:expr) => {
        #[doc = concat!($verb, " `", stringify!($key), "`.")]
        pub fn $name(&mut self, $($arguments)*) -> &mut Self {
            let $field = &mut self.$key;
            $body;
            self
        }
    };
    ($record:ident $key:ident [$name:ident $($_:ident)?] $verb:literal ($($arguments:tt)*) |$field:ident| $body:expr) => {
        #[doc = concat!($verb, " `", stringify!($key), "`.")]
        #[must_use]
        #[allow(clippy::should_implement_trait, reason = "it has the name of its key")]
        pub fn $name(mut self, $($arguments)*) -> Self {
            let $field = &mut self.$key;
            $body;
            self
        }
    };
}
