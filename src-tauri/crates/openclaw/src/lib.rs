//! OpenClaw's config and command, and auto mode.
