//! Real servers, a real keyring and a real window for tests.
