//! Writes the specifier tables as typed Rust.

use super::{Row, Table};
use anyhow::{Result, ensure};
use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

pub fn rows(markers: &[Table], run_time: &Table) -> Result<String> {
    let rows = markers.iter().flat_map(|table| {
        let marker = variant(table.stem);
        table.rows.iter().map(move |row| literal(row, quote!(Some(MarkerKind::#marker))))
    });
    let run_time = run_time.rows.iter().map(|row| literal(row, quote!(None)));
    let items = [
        quote! {
            #![doc = " Written by `cargo xtask codegen` from `specifiers/*.toml`. Do not edit."]
            use crate::{Consumer, DeclarationKind, Row, ValueForm};
            use mirrorc_scan::MarkerKind;
            use std::borrow::Cow::Borrowed;
        },
        quote! {
            #[doc = " The specifiers of every marker."]
            pub static ROWS: &[Row] = &[#(#rows),*];
        },
        quote! {
            #[doc = " Metadata that a host attaches at run time."]
            pub static RUN_TIME: &[Row] = &[#(#run_time),*];
        },
    ];
    print(items)
}

/// Returns the source of a constant for each name. Markers that share a name share the constant.
pub fn keys(markers: &[Table]) -> Result<String> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for table in markers {
        for row in &table.rows {
            by_name.entry(&row.name).or_default().push((table.stem.to_uppercase(), row));
        }
    }
    let mut items = vec![quote! {
        #![doc = " Written by `cargo xtask codegen` from `specifiers/*.toml`. Do not edit."]
        use crate::{Flag, SpecifierKey, Valued};
    }];
    for (name, rows) in by_name {
        let flags = rows.iter().filter(|(_, row)| row.form == "flag").count();
        ensure!(flags == 0 || flags == rows.len(), "`{name}` is a flag of only some markers");
        let form = if flags == 0 { quote!(Valued) } else { quote!(Flag) };
        let constant = format_ident!("{}", name.to_shouty_snake_case());
        let docs = rows.iter().map(|(marker, row)| format!(" - `{marker}`: {}", row.doc));
        items.push(quote! {
            #(#[doc = #docs])*
            pub const #constant: SpecifierKey<#form> = SpecifierKey::new(#name);
        });
    }
    print(items)
}

/// Prints the items one by one, because prettyplease puts no blank line between them.
fn print(items: impl IntoIterator<Item = TokenStream>) -> Result<String> {
    let parts = items.into_iter().map(|item| Ok(prettyplease::unparse(&syn::parse2(item)?)));
    Ok(parts.collect::<Result<Vec<_>>>()?.join("\n"))
}

fn literal(row: &Row, marker: TokenStream) -> TokenStream {
    let Row { name, doc, conflicts, requires, required, .. } = row;
    let (form, consumer) = (variant(&row.form), variant(&row.consumer));
    let targets = row.applies_to.iter().map(|target| variant(target));
    quote! {
        Row {
            marker: #marker,
            name: Borrowed(#name),
            form: ValueForm::#form,
            consumer: Consumer::#consumer,
            doc: Borrowed(#doc),
            applies_to: Borrowed(&[#(DeclarationKind::#targets),*]),
            conflicts: Borrowed(&[#(Borrowed(#conflicts)),*]),
            requires: Borrowed(&[#(Borrowed(#requires)),*]),
            implies: Borrowed(&[]),
            required: #required,
        }
    }
}

fn variant(snake_case: &str) -> Ident {
    format_ident!("{}", snake_case.to_upper_camel_case())
}
