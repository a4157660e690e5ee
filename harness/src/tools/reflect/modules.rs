//! Finding a game's source files, as the compiler would.

use std::fs;
use std::path::{Path, PathBuf};

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Expr, ExprLit, Item, ItemMod, Lit};

use super::ReflectError;
use super::source::{Module, Scanner, Source, SourceFile, is_gated};
use crate::project::{Package, Workspace};

/// That of the package, and of the workspace's crates behind it that can derive `Reflect`.
pub(super) fn read(workspace: &Workspace, game: &Package) -> Result<Source, ReflectError> {
    let mut source = Source::default();
    for package in workspace.members_behind(game) {
        let bevy = package
            .dependencies
            .iter()
            .find(|dependency| dependency.name == "bevy" && dependency.kind.is_none());
        let bevy = bevy.map(|bevy| bevy.rename.as_deref().unwrap_or("bevy").replace('-', "_"));
        if package.name.starts_with("retake") || bevy.is_none() && !package.depends_on("bevy_reflect") {
            continue;
        }
        for target in
            package.library().into_iter().chain(package.binaries().filter(|_| package.name == game.name))
        {
            add_crate(&mut source, &target.src_path, bevy.clone(), !target.required_features.is_empty())?;
        }
    }
    Ok(source)
}

pub(super) fn add_crate(
    source: &mut Source,
    root: &Path,
    bevy: Option<String>,
    is_gated: bool,
) -> Result<(), ReflectError> {
    let outer = Module { file: 0, bevy, is_gated, start: 0, imports_end: None, end: 0 };
    add_file(source, root, &root.with_file_name(""), outer)
}

/// `folder` holds the files of its modules.
fn add_file(source: &mut Source, path: &Path, folder: &Path, outer: Module) -> Result<(), ReflectError> {
    if source.files.iter().any(|file| crate::base::paths::real(&file.path) == crate::base::paths::real(path))
    {
        return Ok(());
    }
    let text =
        fs::read_to_string(path).map_err(|source| ReflectError::Read { path: path.to_owned(), source })?;
    let code = text.trim_start_matches('\u{feff}');
    let parsed: syn::File =
        syn::parse_str(code).map_err(|source| ReflectError::Parse { path: path.to_owned(), source })?;
    let module =
        Module { file: source.files.len(), is_gated: outer.is_gated || is_gated(&parsed.attrs), ..outer };
    let offset = text.len() - code.len();
    source.files.push(SourceFile { path: path.to_owned(), text });
    add_module(source, &parsed.items, [folder, &path.with_file_name("")], module, offset)
}

/// `folders` are the one for the modules in it, and the one that their `path` attributes start from.
fn add_module(
    source: &mut Source,
    items: &[Item],
    folders: [&Path; 2],
    module: Module,
    offset: usize,
) -> Result<(), ReflectError> {
    let Some((first, last)) = items.first().zip(items.last()) else { return Ok(()) };
    let end = |item: &Item| item.span().byte_range().end + offset;
    let imports_end = items.iter().rfind(|item| matches!(item, Item::Use(_))).map(end);
    let module =
        Module { start: first.span().byte_range().start + offset, imports_end, end: end(last), ..module };
    source.modules.push(module.clone());
    let mut scanner = Scanner {
        module: source.modules.len() - 1,
        source,
        offset,
        is_gated: module.is_gated,
        is_in_generic_code: false,
    };
    for item in items {
        scanner.visit_item(item);
    }
    for inner in items.iter().filter_map(|item| if let Item::Mod(inner) = item { Some(inner) } else { None })
    {
        let is_for_tests = |attribute: &syn::Attribute| {
            attribute.path().is_ident("cfg")
                && attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test")
        };
        if inner.attrs.iter().any(is_for_tests) {
            continue;
        }
        let module = Module { is_gated: module.is_gated || is_gated(&inner.attrs), ..module.clone() };
        let (given, below) = (
            given_path(inner).map(|path| folders[1].join(path)),
            folders[0].join(inner.ident.unraw().to_string()),
        );
        match (&inner.content, given) {
            (Some((_, items)), given) => {
                add_module(source, items, [&given.unwrap_or(below); 2].map(PathBuf::as_path), module, offset)?
            }
            (None, Some(given)) if given.is_file() => {
                add_file(source, &given, &given.with_file_name(""), module)?
            }
            // A module with no file is behind a `cfg`, or the compiler will say so.
            (None, _) => {
                if let Some(file) =
                    [below.with_extension("rs"), below.join("mod.rs")].iter().find(|file| file.is_file())
                {
                    add_file(source, file, &below, module)?;
                }
            }
        }
    }
    Ok(())
}

fn given_path(module: &ItemMod) -> Option<String> {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}
