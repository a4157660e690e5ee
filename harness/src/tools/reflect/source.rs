//! A game's source, as far as reflection is concerned. Each place is a byte in a file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, GenericArgument, Generics, Ident, Meta, PathArguments, Token};

#[derive(Default)]
pub(super) struct Source {
    pub(super) files: Vec<SourceFile>,
    pub(super) modules: Vec<Module>,
    pub(super) types: Vec<Type>,
    /// Each with the names in the type that it stands for.
    pub(super) aliases: Vec<(String, Vec<String>)>,
    /// The traits that have an `impl`, by the name of the type.
    pub(super) impls: BTreeSet<(String, String)>,
    pub(super) calls: Vec<Call>,
    /// The generic types that are spelt with their arguments, outside of generic code.
    pub(super) instances: Vec<Instance>,
}

pub(super) struct SourceFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

#[derive(Clone)]
pub(super) struct Module {
    pub(super) file: usize,
    /// What its crate calls Bevy. `None` if it has only Bevy's single crates.
    pub(super) bevy: Option<String>,
    /// Whether it is behind a `cfg`.
    pub(super) is_gated: bool,
    /// The start of its first item, and the ends of its last `use` and its last item.
    pub(super) start: usize,
    pub(super) imports_end: Option<usize>,
    pub(super) end: usize,
}

pub(super) struct Type {
    pub(super) module: usize,
    pub(super) name: String,
    pub(super) is_generic: bool,
    pub(super) is_gated: bool,
    /// With its attributes.
    pub(super) range: Range<usize>,
    /// Of its visibility or its keyword.
    pub(super) start: usize,
    /// Each with the place of its path.
    pub(super) derives: Vec<(String, Range<usize>)>,
    /// The end of its last `derive` or `reflect` attribute.
    pub(super) derives_end: Option<usize>,
    /// The words in its `reflect` attributes.
    pub(super) reflects: Vec<String>,
    /// Whether a `cfg_attr` derives `Reflect`, with which another would clash.
    pub(super) is_reflected_at_times: bool,
    pub(super) fields: Vec<Field>,
}

pub(super) struct Field {
    /// After its variant's, in an enum.
    pub(super) name: String,
    /// From its visibility or its name to the end of its type.
    pub(super) range: Range<usize>,
    pub(super) type_text: String,
    /// The names in its type, the outermost first.
    pub(super) holds: Vec<String>,
}

/// A method of `App` that sets a type up, after which the type can be registered.
pub(super) struct Call {
    pub(super) module: usize,
    pub(super) method: String,
    pub(super) type_text: String,
    pub(super) holds: Vec<String>,
    /// From its dot.
    pub(super) range: Range<usize>,
}

pub(super) struct Instance {
    pub(super) module: usize,
    pub(super) text: String,
    pub(super) holds: Vec<String>,
}

/// Adds what one module holds, but for the modules in it.
pub(super) struct Scanner<'s> {
    pub(super) source: &'s mut Source,
    pub(super) module: usize,
    /// The bytes before what was parsed, which a byte order mark takes.
    pub(super) offset: usize,
    pub(super) is_gated: bool,
    pub(super) is_in_generic_code: bool,
}

pub(super) fn is_gated(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
}

fn words(tokens: TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Ident(word) => vec![word.to_string()],
        TokenTree::Group(group) => words(group.stream()),
        TokenTree::Punct(_) | TokenTree::Literal(_) => Vec::new(),
    };
    tokens.into_iter().flat_map(of_token).collect()
}

/// The last name of each path in a type.
fn names_in(type_syntax: &syn::Type) -> Vec<String> {
    struct Names(Vec<String>);
    impl Visit<'_> for Names {
        fn visit_type_path(&mut self, path: &syn::TypePath) {
            let Some(last) = path.path.segments.last() else { return };
            self.0.push(last.ident.to_string());
            // These hold no value of their argument.
            if !["Handle", "AssetId"].iter().any(|name| last.ident == name) {
                visit::visit_path_segment(self, last);
            }
        }
    }
    let mut names = Names(Vec::new());
    names.visit_type(type_syntax);
    names.0
}

fn type_arguments(arguments: &syn::AngleBracketedGenericArguments) -> impl Iterator<Item = &syn::Type> {
    arguments
        .args
        .iter()
        .filter_map(|argument| if let GenericArgument::Type(given) = argument { Some(given) } else { None })
}

impl Scanner<'_> {
    pub(super) fn range(&self, span: Span) -> Range<usize> {
        let Range { start, end } = span.byte_range();
        start + self.offset..end + self.offset
    }

    fn text(&self, span: Span) -> String {
        let text = &self.source.files[self.source.modules[self.module].file].text[self.range(span)];
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    fn add_type<'f>(
        &mut self,
        whole: Span,
        (attributes, start): (&[Attribute], Span),
        (name, generics): (&Ident, &Generics),
        fields: impl Iterator<Item = (Option<&'f Ident>, &'f syn::Fields)>,
    ) {
        let mut found = Type {
            module: self.module,
            name: name.to_string(),
            is_generic: !generics.params.is_empty(),
            is_gated: self.is_gated || is_gated(attributes),
            range: self.range(whole),
            start: self.range(start).start,
            derives: Vec::new(),
            derives_end: None,
            reflects: Vec::new(),
            is_reflected_at_times: false,
            fields: Vec::new(),
        };
        for attribute in attributes {
            let Meta::List(list) = &attribute.meta else { continue };
            if list.path.is_ident("derive") {
                let paths = list
                    .parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)
                    .unwrap_or_default();
                let named = |path: &syn::Path| {
                    Some((path.segments.last()?.ident.to_string(), self.range(path.span())))
                };
                found.derives.extend(paths.iter().filter_map(named));
            } else if list.path.is_ident("reflect") {
                found.reflects.extend(words(list.tokens.clone()));
            } else {
                found.is_reflected_at_times |= list.path.is_ident("cfg_attr")
                    && words(list.tokens.clone()).iter().any(|word| word == "Reflect");
                continue;
            }
            found.derives_end = Some(self.range(attribute.span()).end);
        }
        for (variant, fields) in fields {
            for (index, field) in fields.iter().enumerate() {
                let name = field.ident.as_ref().map_or_else(|| index.to_string(), Ident::to_string);
                let start =
                    start_of(&field.vis, field.ident.as_ref().map_or_else(|| field.ty.span(), Ident::span));
                found.fields.push(Field {
                    name: variant.map_or(name.clone(), |variant| format!("{variant}.{name}")),
                    range: self.range(start).start..self.range(field.ty.span()).end,
                    type_text: self.text(field.ty.span()),
                    holds: names_in(&field.ty),
                });
            }
        }
        self.source.types.push(found);
    }

    fn within(&mut self, attributes: &[Attribute], generics: &Generics, visit: impl FnOnce(&mut Self)) {
        let outside = (self.is_gated, self.is_in_generic_code);
        self.is_gated |= is_gated(attributes);
        self.is_in_generic_code |=
            generics.type_params().next().is_some() || generics.const_params().next().is_some();
        visit(self);
        (self.is_gated, self.is_in_generic_code) = outside;
    }
}

fn start_of(visibility: &syn::Visibility, otherwise: Span) -> Span {
    if matches!(visibility, syn::Visibility::Inherited) { otherwise } else { visibility.span() }
}

impl Visit<'_> for Scanner<'_> {
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        let start = start_of(&item.vis, item.struct_token.span);
        self.add_type(
            item.span(),
            (&item.attrs, start),
            (&item.ident, &item.generics),
            [(None, &item.fields)].into_iter(),
        );
        self.within(&item.attrs, &item.generics, |scanner| visit::visit_item_struct(scanner, item));
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let start = start_of(&item.vis, item.enum_token.span);
        let fields = item.variants.iter().map(|variant| (Some(&variant.ident), &variant.fields));
        self.add_type(item.span(), (&item.attrs, start), (&item.ident, &item.generics), fields);
    }

    fn visit_item_type(&mut self, item: &syn::ItemType) {
        self.source.aliases.push((item.ident.to_string(), names_in(&item.ty)));
        self.within(&item.attrs, &item.generics, |scanner| visit::visit_item_type(scanner, item));
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let name =
            item.trait_.as_ref().and_then(|(_, path, _)| Some(path.segments.last()?.ident.to_string()));
        self.source.impls.extend(names_in(&item.self_ty).into_iter().next().zip(name));
        self.within(&item.attrs, &item.generics, |scanner| visit::visit_item_impl(scanner, item));
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.within(&item.attrs, &item.sig.generics, |scanner| visit::visit_item_fn(scanner, item));
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.within(&item.attrs, &item.sig.generics, |scanner| visit::visit_impl_item_fn(scanner, item));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        for segment in
            path.segments.iter().filter(|_| !self.is_in_generic_code && !self.is_gated).collect::<Vec<_>>()
        {
            let PathArguments::AngleBracketed(arguments) = &segment.arguments else { continue };
            let before = Vec::from_iter(
                path.segments.iter().map(|outer| &outer.ident).take_while(|outer| **outer != segment.ident),
            );
            let before: String = before.iter().map(|outer| format!("{outer}::")).collect();
            let text = format!("{before}{}<{}>", segment.ident, self.text(arguments.args.span()));
            let holds =
                [segment.ident.to_string()].into_iter().chain(type_arguments(arguments).flat_map(names_in));
            if !arguments.args.is_empty()
                && !type_arguments(arguments).any(|given| matches!(given, syn::Type::Infer(_)))
            {
                self.source.instances.push(Instance { module: self.module, text, holds: holds.collect() });
            }
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.visit_expr(&call.receiver);
        let known = self.source.instances.len();
        for argument in &call.args {
            self.visit_expr(argument);
        }
        let named = call
            .turbofish
            .iter()
            .flat_map(type_arguments)
            .map(|given| (self.text(given.span()), names_in(given)));
        let mut types = Vec::from_iter(named);
        // `MaterialPlugin::<Water>::default()` sets the asset up.
        for Instance { holds, text, .. } in
            self.source.instances[known..].iter().filter(|_| call.method == "add_plugins")
        {
            let inside = text
                .split_once('<')
                .and_then(|(_, rest)| rest.strip_suffix('>'))
                .filter(|_| holds[0].contains("Material"));
            types.extend(inside.map(|inside| (inside.to_owned(), holds[1..].to_vec())));
        }
        let range = self.range(call.dot_token.span).start..self.range(call.paren_token.span.close()).end;
        for (type_text, holds) in
            types.into_iter().filter(|(_, holds)| !holds.is_empty() && !self.is_in_generic_code)
        {
            self.source.calls.push(Call {
                module: self.module,
                method: call.method.to_string(),
                type_text,
                holds,
                range: range.clone(),
            });
        }
        if let Some(arguments) = &call.turbofish {
            self.visit_angle_bracketed_generic_arguments(arguments);
        }
    }
}
