//! A primary and fallbacks from recent history.
