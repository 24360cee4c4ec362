//! Descriptions of every version, as people write and save them.

mod dialects;
mod files;
mod saving;
mod slips;
