//! Tokenpace's own error and cost, beside other benchmarkers.

#[cfg(target_os = "linux")]
mod linux;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    #[cfg(target_os = "linux")]
    return linux::main();
    #[cfg(not(target_os = "linux"))]
    Err("the benchmarks pin cores and read resource use as Linux does".into())
}
