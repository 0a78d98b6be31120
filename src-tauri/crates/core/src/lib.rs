//! Providers, keys, the runner and the store.
