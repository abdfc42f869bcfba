//! Compiles the `openings` folder into the binary, so that a GUI needs one file.

#![allow(dead_code, unused_imports, reason = "it uses a small part of the modules that it shares with the crate")]

mod chess;
mod format {
    pub(crate) mod row;
    pub(crate) mod text;
}
#[path = "library/graph.rs"]
mod graph;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use format::{row, text};

fn files(folder: &Path, wanted: fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    files.retain(|path| path.is_file() && wanted(path));
    files.sort();
    Ok(files)
}

/// Rust source for a list of each file's name and bytes.
fn file_list(files: &[PathBuf]) -> String {
    let item = |path: &PathBuf| {
        format!("({:?}, include_bytes!({path:?})),\n", path.file_name().unwrap_or_default().to_string_lossy())
    };
    format!("&[\n{}]", files.iter().map(item).collect::<String>())
}

/// Rust source for the graph of the files' rows.
fn graph_source(files: &[PathBuf]) -> io::Result<String> {
    let mut rows = Vec::new();
    for path in files {
        rows.extend(
            row::read_all(&text::decode(&fs::read(path)?)).map(|(_, row)| row).filter(|row| row.line.len() > 0),
        );
    }
    let graph = graph::Graph::new(rows.iter().map(|row| (&row.line, row.fault.is_none().then_some(&row.label))));
    let labels: String =
        graph.labels.iter().map(|label| format!("Label::compiled({:?}, {:?}),\n", label.eco, label.name())).collect();
    Ok(format!(
        "static NODES: [Node; {}] = {:?};\nstatic MOVES: [RowMove; {}] = {:?};\nstatic LABELS: [Label; {}] = [{labels}];\n",
        graph.nodes.len(),
        graph.nodes,
        graph.moves.len(),
        graph.moves,
        graph.labels.len(),
    ))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=openings");
    let openings = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("openings");
    let (out, rows) = (PathBuf::from(env::var("OUT_DIR")?), files(&openings, row::is_row_file)?);
    fs::write(out.join("rows.rs"), file_list(&rows))?;
    fs::write(out.join("graph.rs"), graph_source(&rows)?)?;
    fs::write(out.join("articles.rs"), file_list(&files(&openings.join("articles"), |_| true)?))?;
    Ok(())
}
