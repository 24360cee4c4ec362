//! `tfgen install` and `tfgen release`, judged by real clients, gpg and the files' own headers.

mod dist;
mod fixture;
mod headers;
mod https;
mod install;
mod mirrors;
mod platforms;
mod workflows;
