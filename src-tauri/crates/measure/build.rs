//! Packs the o200k vocabulary into a table that is read in place. The library's own form takes 42 MB of heap.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=O200K_WORD={}", tiktoken_rs::O200K_BASE_PAT_STR);
    let o200k = tiktoken_rs::o200k_base()?;
    // The special tokens, which text never holds, come after a gap in the ranks.
    let mut ranks: Vec<_> =
        (0..).map_while(|rank| Some((o200k.decode_bytes(&[rank]).ok()?, u64::from(rank)))).collect();
    ranks.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("o200k.fst"), fst::Map::from_iter(ranks)?.as_fst().as_bytes())?)
}
