//! Tests on a schedule, and their alerts.
