//! What each header of the project declares at namespace scope, for the cache to follow an edit by.

use super::Reader;
use crate::Names;
use crate::clang::Cursor;
use clang_sys::*;
use mirrorc_scan::is_identifier;

impl<'u> Reader<'u> {
    pub(super) fn read_names(&mut self) {
        let mut entered = std::mem::take(&mut self.entered);
        for file in entered.iter_mut().filter(|file| file.seen.is_none()) {
            for &cursor in self.top_level.get(file.path.as_str()).into_iter().flatten() {
                self.add_names(cursor, &mut file.names);
            }
        }
        self.entered = entered;
    }

    fn add_names(&self, cursor: Cursor<'u>, names: &mut Names) {
        let is_type = cursor.is_class_like() || cursor.kind() == CXCursor_EnumDecl;
        names.has_nameless |= is_nameless(cursor);
        if !cursor.is_declaration() || (is_type && !cursor.is_definition()) {
            return;
        }
        let is_open = cursor.is_namespace_like()
            || cursor.is_anonymous_member()
            || (cursor.kind() == CXCursor_EnumDecl && !cursor.is_scoped_enum());
        if is_open {
            cursor.children().into_iter().for_each(|inner| self.add_names(inner, names));
        }
        // A member that is defined outside its class is used through the class.
        let classes = std::iter::successors(cursor.parent(), |scope| scope.parent());
        let classes = classes.take_while(|it| it.is_class_like() && !it.is_anonymous_member());
        let name = classes.last().unwrap_or(cursor).name();
        let first = is_type.then(|| cursor.first_declaration().place()).flatten();
        if first.is_some_and(|first| self.files.get(first.file).supplied.is_none()) {
            names.known_outside.push(name.clone());
        }
        if let Some(bindings) = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            names.declared.extend(bindings.split(',').map(|it| it.trim().to_owned()));
        } else if is_identifier(&name) && !cursor.is_namespace_like() {
            let is_free =
                [CXCursor_FunctionDecl, CXCursor_FunctionTemplate].contains(&cursor.kind());
            names.functions.extend(is_free.then(|| name.clone()));
            names.declared.push(name);
        }
    }
}

/// libclang shows `using enum` as a declaration of the enum, and a variable template as no kind.
fn is_nameless(cursor: Cursor) -> bool {
    let mut scopes = std::iter::successors(Some(cursor), |scope| scope.parent());
    match cursor.kind() {
        CXCursor_UsingDirective | CXCursor_UnexposedDecl => true,
        CXCursor_EnumDecl => !cursor.is_definition(),
        CXCursor_FunctionDecl | CXCursor_FunctionTemplate if !is_identifier(&cursor.name()) => true,
        _ => scopes.any(|scope| scope.template().is_some()),
    }
}
