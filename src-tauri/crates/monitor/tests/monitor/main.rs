mod alerts;
mod caps;
mod changes;
mod saving;
mod schedules;
mod slots;
mod support;
