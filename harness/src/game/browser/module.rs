//! Reading a game's WebAssembly module, and opening it to the page.
//!
//! The hooks import nothing, so the page reaches them through the module's table of functions. Only the copy that
//! the harness serves lets a page add one.

use wasm_encoder::{
    Encode, EntityType, ExportKind, ExportSection, ImportSection, Module, RawSection, RefType, SectionId,
    TableSection, TableType, TypeSection, ValType,
};
use wasmparser::{BinaryReaderError, ExportSectionReader, Parser, Payload, TableSectionReader};

/// The module that an unbound game's imports come from.
const UNBOUND: &str = "__wbindgen_placeholder__";

/// What a module needs and offers.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub(super) has_hooks: bool,
    /// Each as `module.name`.
    pub(super) imports: Vec<String>,
    /// The version of wasm-bindgen that has yet to bind it.
    pub(super) unbound: Option<String>,
}

impl Outline {
    pub(super) fn of(module: &[u8]) -> Result<Self, BinaryReaderError> {
        let (mut outline, mut is_unbound) = (Self::default(), false);
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        is_unbound |= import.module == UNBOUND;
                        outline.imports.push(format!("{}.{}", import.module, import.name));
                    }
                }
                Payload::ExportSection(exports) => {
                    outline.has_hooks =
                        exports.into_iter().flatten().any(|export| export.name == "retake_wake");
                }
                Payload::CustomSection(section)
                    if is_unbound && section.name() == "__wasm_bindgen_unstable" =>
                {
                    outline.unbound = outline.unbound.or_else(|| bindgen_version(section.data()));
                }
                _ => {}
            }
        }
        Ok(outline)
    }
}

/// The section begins with a length and `{"schema_version":"…","version":"0.2.130 (a1b2c3)"}`.
fn bindgen_version(section: &[u8]) -> Option<String> {
    let (length, rest) = section.split_first_chunk()?;
    let head: serde_json::Value =
        serde_json::from_slice(rest.get(..u32::from_le_bytes(*length) as usize)?).ok()?;
    Some(head["version"].as_str()?.split(' ').next()?.to_owned())
}

/// The module with its table of functions free to grow, and exported as `retake_table`. Debug information is left
/// out, since only the functions' names show in a stack trace.
pub(super) fn opened(module: &[u8]) -> Result<Vec<u8>, BinaryReaderError> {
    let (mut opened, mut functions) = (Module::new(), 0);
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::TableSection(tables) => _ = opened.section(&growable(tables, &mut functions)?),
            Payload::ExportSection(exports) => {
                let data = &with_table(module, &exports, functions);
                opened.section(&RawSection { id: SectionId::Export.into(), data });
            }
            Payload::CustomSection(section) if section.name().starts_with(".debug_") => {}
            other => {
                if let Some((id, range)) = other.as_section() {
                    opened
                        .section(&RawSection { id, data: &module[range.start as usize..range.end as usize] });
                }
            }
        }
    }
    Ok(opened.finish())
}

/// Sets `functions` to the index of the table of functions. wasm-bindgen adds one of JavaScript's values.
fn growable(tables: TableSectionReader<'_>, functions: &mut u32) -> Result<TableSection, BinaryReaderError> {
    let mut section = TableSection::new();
    for table in tables {
        let wasmparser::TableType { element_type, table64, initial, shared, .. } = table?.ty;
        let element_type = if element_type.is_func_ref() { RefType::FUNCREF } else { RefType::EXTERNREF };
        if element_type == RefType::FUNCREF {
            *functions = section.len();
        }
        section.table(TableType { element_type, table64, minimum: initial, maximum: None, shared });
    }
    Ok(section)
}

fn with_table(module: &[u8], exports: &ExportSectionReader<'_>, table: u32) -> Vec<u8> {
    let mut data = Vec::new();
    (exports.count() + 1).encode(&mut data);
    data.extend(&module[exports.original_position() as usize..exports.range().end as usize]);
    "retake_table".encode(&mut data);
    ExportKind::Table.encode(&mut data);
    table.encode(&mut data);
    data
}

/// A module that exports the function that it imports. A table takes no other function of JavaScript's.
pub(super) fn bridge() -> Vec<u8> {
    let (mut types, mut imports, mut exports) =
        (TypeSection::new(), ImportSection::new(), ExportSection::new());
    types.ty().function([ValType::I32; 4], [ValType::F64]);
    imports.import("page", "bridge", EntityType::Function(0));
    exports.export("bridge", ExportKind::Func, 0);
    let mut module = Module::new();
    module.section(&types).section(&imports).section(&exports);
    module.finish()
}
