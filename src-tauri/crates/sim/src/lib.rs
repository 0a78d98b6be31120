//! A model server with known timings.
