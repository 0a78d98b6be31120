//! The window's calls for providers, tests and settings.

use crate::{ModelList, ModelRef, Pasted, Preset, ProviderDraft, ProviderView, Run, SampleDetail, Settings, Trial};
use crate::{RunningRun, presets, protocol_after, read_pasted};
use serde::Serialize;
use serde_json::Value;
use strum::IntoEnumIterator;
use tokenpace_base::{Language, Text};
use tokenpace_measure::{Criterion, Metric, MetricInfo, Protocol, Status};
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Glossary {
    metrics: Vec<MetricInfo>,
    criteria: Vec<(Criterion, Text)>,
    /// But for those of HTTP.
    statuses: Vec<(String, Text)>,
}

crate::calls! { |core|
    setting(name: String) -> Value = core.setting(&name);
    set_setting(name: String, value: Value) -> () = core.set_setting(&name, &value);
    add_to_upload(base64: String) -> () = crate::upload::add(&base64);
    language() -> Language = Ok(core.language());
    glossary() -> Glossary = Ok(Glossary {
        metrics: Metric::ALL.map(Metric::info).into(),
        criteria: Criterion::ALL.map(|criterion| (criterion, criterion.label())).into(),
        statuses: Status::iter().map(|status| (status.to_string(), status.label())).collect(),
    });

    presets() -> Vec<Preset> = Ok(presets().to_vec());
    providers() -> Vec<ProviderView> = core.providers();
    provider_draft(id: String) -> ProviderDraft = core.draft_of(&id).map(ProviderDraft::without_usual_name);
    read_pasted(pasted: String) -> Pasted = read_pasted(&pasted);
    protocol_after(url: String, former: Option<Protocol>) -> Option<Protocol> = Ok(protocol_after(&url, former));
    save_provider(draft: ProviderDraft, agreed: bool) -> ProviderView = core.save_provider(draft, agreed);
    remove_provider(id: String) -> () = core.remove_provider(&id);
    undo_provider(id: String) -> () = core.undo_provider(&id);
    try_provider(draft: ProviderDraft, model: Option<String>, agreed: bool) -> Trial =
        core.try_draft(draft, model.as_deref(), agreed);
    keyring_problem() -> Option<Text> = Ok(core.keyring_problem());
    known_models(provider: String) -> ModelList = core.known_models(&provider);
    list_models(provider: String) -> ModelList = core.list_models(&provider);
    set_typed_models(provider: String, models: Vec<String>) -> ModelList = core.set_typed_models(&provider, models);

    default_settings() -> Settings = Ok(Settings::default());
    requests_per_model(settings: Settings) -> u32 = settings.checked().map(|settings| settings.requests_per_model());
    start_test(models: Vec<ModelRef>, settings: Settings) -> String = core.start_test(models, settings).map(|run| run.id);
    stop_run(id: String) -> bool = Ok(core.stop_run(&id));
    running_runs() -> Vec<RunningRun> = core.running_runs();
    run(id: String) -> Run = core.run_in_brief(&id);
    headline(id: String) -> Text = core.headline(&core.run_in_brief(&id)?);
    sample_detail(id: i64) -> SampleDetail = core.sample_detail(id);
}
