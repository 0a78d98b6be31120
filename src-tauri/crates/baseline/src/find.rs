//! From what the user wrote to a baseline: a run's id, `pinned`, or a file.

use crate::Timings;
use std::io::Read;
use std::path::Path;
use tokenpace_base::{Code, Error, Result, text};
use tokenpace_core::Core;

const PINS: &str = "speed-baseline";
const MOST_BYTES: u64 = 256 << 20;

/// With `later`, the baseline must be one that it can be held to.
pub fn find(core: &Core, wanted: &str, later: Option<&Timings>) -> Result<Timings> {
    let found = match wanted {
        "pinned" => newest_pinned(core, later)?,
        _ if wanted.contains(['.', '/', '\\']) || Path::new(wanted).is_file() => read_file(wanted)?,
        _ => Timings::of(&core.run_in_brief(wanted)?)?,
    };
    match later.and_then(|later| found.mismatch(later)) {
        Some(why) => {
            Err(Error::invalid(text!("{0} cannot be the baseline.", "{0} 不能作为基线。", found.id).then(why)))
        }
        None => Ok(found),
    }
}

/// The last pinned of those that fit, else the last of all, so that the error says why.
fn newest_pinned(core: &Core, later: Option<&Timings>) -> Result<Timings> {
    let pins = pinned(core)?.into_iter().map(|id| Timings::of(&core.run_in_brief(&id)?)).collect::<Result<Vec<_>>>()?;
    let fit = |pin: &Timings| {
        later.map(|later| {
            let twins = later.models.iter().filter_map(|model| Some(pin.twin(model, later)?.target == model.target));
            let twins: Vec<bool> = twins.collect();
            let same = twins.iter().filter(|is_same| **is_same).count();
            // One with further models would fail the run for lacking them.
            (pin.mismatch(later).is_none(), twins.len(), same, twins.len() == pin.models.len())
        })
    };
    pins.into_iter().max_by_key(fit).ok_or_else(|| {
        Error::not_found(text!(
            "No run is pinned; pin one with `tokenpace history pin RUN`.",
            "还没有设为基线的运行；请先用 `tokenpace history pin RUN` 设置。"
        ))
    })
}

fn read_file(path: &str) -> Result<Timings> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::invalid(text!("{path} cannot be read: {error}.", "无法读取 {path}：{error}。")))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::invalid(text!("{path} is over the limit of 256 MiB.", "{path} 超过 256 MiB 的上限。")));
    }
    let json = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| {
        Error::invalid(text!(
            "{path} is not JSON ({cause}); write a run's with `tokenpace show RUN -o FILE.json`.",
            "{path} 不是 JSON（{cause}）；请用 `tokenpace show RUN -o FILE.json` 生成。"
        ))
    })?;
    Timings::from_json(path, json)
}

/// The ids of the pinned runs that are still stored, the last pinned last.
pub fn pinned(core: &Core) -> Result<Vec<String>> {
    let mut ids: Vec<String> = core.store().all(PINS)?;
    ids.retain(|id| !core.run_id(id).is_err_and(|error| error.code == Code::NotFound));
    Ok(ids)
}

/// Gives the run's whole id.
pub fn pin(core: &Core, run: &str) -> Result<String> {
    let timings = Timings::of(&core.run_in_brief(run)?)?;
    let id = find(core, &timings.id, Some(&timings))?.id;
    core.store().write(|db| db.remove(PINS, &id).and_then(|_| db.put(PINS, &id, &id))).map(|()| id)
}

pub fn unpin(core: &Core, run: &str) -> Result<String> {
    let id = core.run_id(run)?;
    core.store().remove(PINS, &id).map(|_| id)
}
