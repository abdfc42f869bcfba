//! Compiles the `openings` folder into the binary, so that a GUI needs one file.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Rust source for a list of each file's name and bytes.
fn file_list(folder: &Path) -> io::Result<String> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    files.sort();
    let item = |path: &PathBuf| {
        let name = path.file_name()?.to_str()?;
        // The statistics are included once, as text.
        (path.is_file() && !name.starts_with('.') && !name.ends_with(".stats"))
            .then(|| format!("({name:?}, include_bytes!({path:?})),\n"))
    };
    Ok(format!("&[\n{}]", files.iter().filter_map(item).collect::<String>()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=openings");
    let openings = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("openings");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("openings.rs"), file_list(&openings)?)?;
    fs::write(out.join("articles.rs"), file_list(&openings.join("articles"))?)?;
    Ok(())
}
