//! Turns `locales/` into Rust, so that a missing key or variable does not compile.

use std::error::Error;
use std::path::Path;

use leptos_i18n_parser::parse_locales::options::{Config, FileFormat, ParseOptions};
use leptos_i18n_parser::parse_locales::parse_locales;

const LOCALES: &str = "../../locales";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LOCALES}");
    let options = ParseOptions::new().file_format(FileFormat::Toml).interpolate_display(true);
    let locales = parse_locales(None, Config::new("en")?.locales_path(LOCALES).parse_options(options))?;
    let code = leptos_i18n_codegen::gen_code(&locales, None, true, None, false)?;
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("words.rs"), code.to_string())?;
    Ok(())
}
