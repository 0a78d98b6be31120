//! Bulk as compressed JSON. A dictionary of what every sample repeats lets each be packed on its own.

use super::db::{DbResult, to_json, undecodable, unwritable};
use crate::{Basis, ModelResult, Observation, Run, RunState};
use rusqlite::Row;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::cell::RefCell;
use std::io;
use std::sync::LazyLock;
use tokenpace_measure::{Chunk, ChunkKind, Reply, Sample, Summary, Wire};
use zstd::bulk::{Compressor, Decompressor};
use zstd::dict::{DecoderDictionary, EncoderDictionary};

/// Stored values need it byte for byte, so it is never edited.
const DICTIONARY: &[u8] = include_bytes!("../../migrations/0002-dictionary.txt");
const LEVEL: i32 = 1;
/// Room for the JSON of a sample or a summary.
const USUAL_BYTES: usize = 4096;
/// A damaged header must not be able to ask for all the memory.
const LARGEST: u64 = 1 << 30;

static FOR_PACKING: LazyLock<EncoderDictionary> = LazyLock::new(|| EncoderDictionary::copy(DICTIONARY, LEVEL));
static FOR_UNPACKING: LazyLock<DecoderDictionary> = LazyLock::new(|| DecoderDictionary::copy(DICTIONARY));

thread_local! {
    static PACKER: RefCell<Compressor<'static>> =
        RefCell::new(Compressor::with_prepared_dictionary(&FOR_PACKING).expect("the dictionary is built in"));
    static UNPACKER: RefCell<Decompressor<'static>> =
        RefCell::new(Decompressor::with_prepared_dictionary(&FOR_UNPACKING).expect("the dictionary is built in"));
}

pub(super) fn pack(value: &impl Serialize) -> DbResult<Vec<u8>> {
    let mut json = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut json, value).map_err(unwritable)?;
    pack_json(&json)
}

pub(super) fn pack_json(json: &[u8]) -> DbResult<Vec<u8>> {
    // Copied out of a buffer that has room for the worst case.
    Ok(PACKER.with_borrow_mut(|packer| packer.compress(json)).map_err(unwritable)?.as_slice().into())
}

/// SQL's null reads as JSON's.
pub(super) fn packed_column<T: DeserializeOwned>(row: &Row, column: usize) -> DbResult<T> {
    let json = row.get_ref(column)?.as_blob_or_null()?.map(unpack).transpose().map_err(|it| undecodable(column, it))?;
    // Checking the whole text at once is quicker than string by string.
    let json = str::from_utf8(json.as_deref().unwrap_or(b"null")).map_err(|error| undecodable(column, error))?;
    serde_json::from_str(json).map_err(|error| undecodable(column, error))
}

fn unpack(packed: &[u8]) -> io::Result<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok().flatten().unwrap_or_default();
    UNPACKER.with_borrow_mut(|unpacker| unpacker.decompress(packed, size.min(LARGEST) as usize))
}

/// A sample as it is stored. It is made before a write, which is then short.
pub struct PackedSample {
    pub(super) sample: Vec<u8>,
    pub(super) reply: Option<Vec<u8>>,
    pub(super) wire: Option<Vec<u8>>,
}

impl PackedSample {
    pub fn of(sample: &Sample, reply: Option<Reply>, wire: Option<&Wire>) -> DbResult<Self> {
        Ok(Self {
            sample: pack(&sample.clone().without_words())?,
            reply: reply.map(|reply| pack(&PackedReply::from(reply))).transpose()?,
            wire: wire.map(pack).transpose()?,
        })
    }
}

/// How a lane ended, as it is stored.
pub(super) struct Conclusion {
    pub summary: Vec<u8>,
    pub solved: Option<f64>,
    pub server: Option<String>,
    pub basis: Basis,
    pub observation: String,
}

impl Conclusion {
    /// By lane.
    pub fn all_of(run: &Run) -> DbResult<Vec<Self>> {
        let of = |result: &ModelResult| {
            let observation = Observation::of(run, result);
            Ok(Self {
                summary: pack(&result.summary.clone().without_words())?,
                solved: result.solved,
                server: result.server.as_ref().map(to_json).transpose()?,
                basis: observation.basis,
                observation: to_json(&observation)?,
            })
        };
        run.models.iter().map(of).collect()
    }
}

/// A run as it is stored, which takes a fraction of the run's memory and little time to write.
pub struct PackedRun {
    /// Without what is packed.
    pub outline: Run,
    pub(super) settings: Vec<u8>,
    pub(super) detail: Option<Vec<u8>>,
    /// Empty until the run ends.
    pub(super) conclusions: Vec<Conclusion>,
    /// Each with its lane.
    pub(super) samples: Vec<(usize, PackedSample)>,
}

impl PackedRun {
    /// `replies` are those of the run's samples, in their order.
    pub fn of(run: &Run, replies: Vec<Option<Reply>>) -> DbResult<Self> {
        let (mut outline, mut replies) = (run.without_samples(), replies.into_iter());
        let mut samples = Vec::with_capacity(run.models.iter().map(|result| result.samples.len()).sum());
        for (lane, result) in run.models.iter().enumerate() {
            for sample in &result.samples {
                samples.push((lane, PackedSample::of(sample, replies.next().flatten(), None)?));
            }
            outline.models[lane].summary = Summary::default();
        }
        outline.settings.prompts = Vec::new();
        Ok(Self {
            settings: pack(&run.settings)?,
            detail: outline.detail.take().as_ref().map(pack).transpose()?,
            conclusions: if run.state == RunState::Running { Vec::new() } else { Conclusion::all_of(run)? },
            samples,
            outline,
        })
    }
}

/// A reply whose timeline is in columns: microseconds since the chunk before, characters, and kinds.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedReply(Reply, Vec<i64>, Vec<u32>, Vec<ChunkKind>);

impl From<Reply> for PackedReply {
    fn from(mut reply: Reply) -> Self {
        let micros = |chunk: &Chunk| (chunk.at_ms * 1e3).round() as i64;
        // Times that were not measured in whole microseconds stay as they are.
        let is_exact = |chunk: &Chunk| (0.0..1e12).contains(&chunk.at_ms) && micros(chunk) as f64 / 1e3 == chunk.at_ms;
        let chunks = if reply.chunks.iter().all(is_exact) { std::mem::take(&mut reply.chunks) } else { Vec::new() };
        let gaps = chunks.iter().map(micros).scan(0, |last, at| Some(at - std::mem::replace(last, at))).collect();
        Self(reply, gaps, chunks.iter().map(|it| it.chars).collect(), chunks.iter().map(|it| it.kind).collect())
    }
}

impl From<PackedReply> for Reply {
    fn from(PackedReply(mut reply, gaps, chars, kinds): PackedReply) -> Self {
        let mut at = 0i64;
        for ((gap, chars), kind) in gaps.into_iter().zip(chars).zip(kinds) {
            at = at.saturating_add(gap);
            reply.chunks.push(Chunk { at_ms: at as f64 / 1e3, chars, kind });
        }
        reply
    }
}
