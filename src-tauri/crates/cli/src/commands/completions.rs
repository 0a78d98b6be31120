use crate::{app::Exit, help, print};
use tokenpace_api::base::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tokenpace completions bash > ~/.local/share/bash-completion/completions/tokenpace")]
pub struct Args {
    /// The shell that will read it
    /// zh: 使用该脚本的 shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut definition: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "tokenpace", &mut script);
    print::bytes(help::translated(&String::from_utf8_lossy(&script)).as_bytes())?;
    Ok(Exit::Done)
}
