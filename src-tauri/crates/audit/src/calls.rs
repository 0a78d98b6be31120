//! The window's calls for the audit's server.

use crate::switch::{self, AuditSwitch};

tokenpace_core::calls! { |core|
    audit_switch() -> AuditSwitch = switch::resume(core);
    set_audit_switch(on: bool, port: Option<f64>) -> AuditSwitch = switch::set(core, on, port);
}
