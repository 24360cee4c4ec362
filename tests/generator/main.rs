//! Tests of the `tfgen` command that need no client, server or compiler.

mod annotations;
mod changes;
mod choosing;
mod cli;
mod codes;
mod committed;
mod kept;
mod keys;
mod layout;
mod learned;
mod new;
mod overrides;
mod pages;
mod promise;
mod regenerate;
mod released;
mod replacing;
mod sparing;
mod support;
mod tfgen_yaml;
mod values;
mod versions;
