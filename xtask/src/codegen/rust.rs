//! The specifier tables as typed Rust.

use super::{Row, Table};
use anyhow::Result;
use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub fn render(markers: &[Table], run_time: &Table) -> Result<String> {
    let rows = markers.iter().flat_map(|table| {
        let marker = variant(table.stem);
        table.rows.iter().map(move |row| literal(row, quote!(Some(MarkerKind::#marker))))
    });
    let run_time = run_time.rows.iter().map(|row| literal(row, quote!(None)));
    let head = [
        quote! {
            #![doc = " Written by `cargo xtask codegen` from `specifiers/*.toml`. Do not edit."]
            use crate::{Consumer, Form, Row, Target};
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
    // Printed one by one, since prettyplease puts no blank line between items.
    let print = |tokens| Ok(prettyplease::unparse(&syn::parse2(tokens)?));
    let parts = head.into_iter().chain(markers.iter().map(keys)).map(print);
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
            form: Form::#form,
            consumer: Consumer::#consumer,
            doc: Borrowed(#doc),
            applies_to: Borrowed(&[#(Target::#targets),*]),
            conflicts: Borrowed(&[#(Borrowed(#conflicts)),*]),
            requires: Borrowed(&[#(Borrowed(#requires)),*]),
            implies: Borrowed(&[]),
            required: #required,
        }
    }
}

fn keys(table: &Table) -> TokenStream {
    let module = format_ident!("{}", table.stem);
    let doc = format!(" The specifiers of `{}(...)`.", table.stem.to_uppercase());
    let keys = table.rows.iter().map(|Row { name, doc, .. }| {
        let (constant, doc) = (format_ident!("{}", name.to_shouty_snake_case()), format!(" {doc}"));
        quote! {
            #[doc = #doc]
            pub const #constant: Key = Key(#name);
        }
    });
    quote! {
        #[doc = #doc]
        pub mod #module {
            use crate::Key;
            #(#keys)*
        }
    }
}

fn variant(snake_case: &str) -> Ident {
    format_ident!("{}", snake_case.to_upper_camel_case())
}
