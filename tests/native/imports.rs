//! Which file of `src/` takes something from which, through groups and re-exports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{ItemUse, UseTree, Visibility};

/// A module's path from the crate's root, such as `ui::widgets::form`.
pub type Module = String;

#[derive(Default)]
pub struct Sources {
    pub texts: BTreeMap<Module, String>,
    /// Every path that a module imports, from the root or from another crate's name.
    pub uses: BTreeMap<Module, Vec<String>>,
    /// Where an item really is, by the path that a `pub use` gives it.
    exports: BTreeMap<String, String>,
}

impl Sources {
    pub fn of_the_app() -> Self {
        let mut texts = BTreeMap::new();
        read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut texts);
        Self::new(texts)
    }

    pub fn new(texts: BTreeMap<Module, String>) -> Self {
        let mut sources = Self { texts: texts.clone(), ..Self::default() };
        for (module, text) in &texts {
            let mut found = Uses::default();
            found.visit_file(&syn::parse_file(text).unwrap());
            let mut uses = Vec::new();
            for (is_export, path) in found.0 {
                let path = sources.absolute(module, &path);
                if is_export {
                    sources.exports.insert(format!("{module}::{}", path.rsplit("::").next().unwrap()), path.clone());
                }
                uses.push(path);
            }
            // Paths that are written out where they are used, also inside a macro.
            let words = text
                .lines()
                .filter(|line| !line.contains("use "))
                .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
            uses.extend(words.filter(|word| word.contains("::")).map(|word| sources.absolute(module, word)));
            sources.uses.insert(module.clone(), uses);
        }
        sources
    }

    fn absolute(&self, module: &str, path: &str) -> String {
        match path.split_once("::") {
            Some(("crate", rest)) => rest.into(),
            Some(("self", rest)) => format!("{module}::{rest}"),
            Some(("super", rest)) => {
                let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
                if rest.starts_with("super::") { self.absolute(parent, rest) } else { format!("{parent}::{rest}") }
            }
            Some((child, _)) if self.texts.contains_key(&format!("{module}::{child}")) => format!("{module}::{path}"),
            _ => path.into(),
        }
    }

    /// The modules that define what `module` imports.
    pub fn suppliers(&self, module: &str) -> BTreeSet<&str> {
        self.uses[module].iter().filter_map(|path| self.definer(path)).filter(|other| *other != module).collect()
    }

    fn definer(&self, path: &str) -> Option<&str> {
        if let Some((module, _)) = self.texts.get_key_value(path) {
            return Some(module);
        }
        match self.exports.get(path) {
            Some(real) => self.definer(real),
            None => self.definer(path.rsplit_once("::")?.0),
        }
    }

    /// The modules in `folder` that import themselves by way of others.
    pub fn in_circles(&self, folder: &str) -> Vec<&str> {
        let comes_back = |start: &&str| {
            let mut seen = BTreeSet::new();
            let mut pending = Vec::from_iter(self.suppliers(start));
            while let Some(module) = pending.pop() {
                if seen.insert(module) {
                    pending.extend(self.suppliers(module));
                }
            }
            seen.contains(start)
        };
        self.texts.keys().map(String::as_str).filter(|module| is_in(module, folder)).filter(comes_back).collect()
    }
}

pub fn is_in(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn read_folder(folder: &Path, prefix: &str, texts: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if path.is_dir() {
            read_folder(&path, &format!("{prefix}{name}::"), texts);
        } else {
            let module = if name == "mod" { prefix.trim_end_matches("::").into() } else { format!("{prefix}{name}") };
            texts.insert(module, std::fs::read_to_string(&path).unwrap());
        }
    }
}

/// Each path of each `use`, with whether it is public.
#[derive(Default)]
struct Uses(Vec<(bool, String)>);

impl Visit<'_> for Uses {
    fn visit_item_use(&mut self, item: &ItemUse) {
        let is_export = !matches!(item.vis, Visibility::Inherited);
        self.0.extend(paths(&item.tree).into_iter().map(|path| (is_export, path)));
    }

    /// Within `mod tests`, `super` is the file itself.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

fn paths(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => paths(&path.tree).into_iter().map(|rest| format!("{}::{rest}", path.ident)).collect(),
        UseTree::Group(group) => group.items.iter().flat_map(paths).collect(),
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Rename(rename) => vec![rename.ident.to_string()],
        UseTree::Glob(_) => vec!["*".into()],
    }
}
