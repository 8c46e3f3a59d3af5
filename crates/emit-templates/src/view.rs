//! The model as templates see it. It is what `mirrorc model` prints, except that each module and
//! header also lists its own types.

use crate::reads::{self, StemId};
use minijinja::value::{DynObject, Enumerator, Object, Serde, Value, merge_maps};
use minijinja::{Error, ErrorKind, context};
use mirrorc_diagnostics::Span;
use mirrorc_emit::header_group::HeaderGroup;
use mirrorc_model::{Function, Model, Symbol, TypeDef};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{Registry, ValueForm};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct View {
    pub model: Value,
    /// How many types and members the model has.
    pub size: usize,
    /// Each specifier that the project has, and whether its value is a number.
    pub specifiers: BTreeMap<String, bool>,
    /// The stem of each header, sorted.
    pub stems: Vec<String>,
    /// The types by name, each with its module. A template instance may be in several modules.
    types: FxHashMap<String, Vec<(String, Value)>>,
    derived: FxHashMap<String, Vec<Value>>,
    modules: FxHashMap<String, Value>,
    depends: FxHashMap<String, Vec<String>>,
    /// The headers, by module and stem.
    headers: FxHashMap<(String, String), Value>,
}

/// A type or a member, which knows where it is declared.
#[derive(Debug)]
pub struct DeclarationView {
    keys: Value,
    pub span: Span,
    /// For a type, the stem of its header.
    stem: Option<StemId>,
}

impl DeclarationView {
    fn read_keys(&self) -> Option<&DynObject> {
        if let Some(stem) = self.stem {
            reads::note(stem);
        }
        self.keys.as_object()
    }
}

impl Object for DeclarationView {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.read_keys()?.get_value(key)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.read_keys()?.get_value_by_str(key)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.read_keys().map_or(Enumerator::Empty, |keys| keys.enumerate())
    }
}

pub fn value(data: impl Serialize) -> Value {
    Value::from(Serde(data))
}

/// Returns `map` with the entries of `own` added, replacing any that have the same key.
fn with(map: &Value, own: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let pairs = map.as_object().and_then(|map| map.try_iter_pairs()).into_iter().flatten();
    Value::from_pairs(pairs.chain(own.into_iter().map(|(key, value)| (key.into(), value))))
}

impl View {
    pub fn new(model: &Model, groups: &[HeaderGroup], registry: &Registry) -> Self {
        let mut view = Self::default();
        for row in MarkerKind::ALL.into_iter().flat_map(|marker| registry.rows(marker)) {
            *view.specifiers.entry(row.name.to_string()).or_default() |=
                row.form == ValueForm::Number;
        }
        view.stems = groups.iter().map(|group| group.stem.to_owned()).collect();
        view.stems.sort();
        view.stems.dedup();
        let types: Vec<_> = model.types.par_iter().map(|def| view.of_type(def)).collect();
        let mut by_module: FxHashMap<&str, Vec<Value>> = FxHashMap::default();
        for (def, ty) in model.types.iter().zip(&types) {
            view.size += 1 + def.properties.len() + def.functions.len() + def.enumerators.len();
            view.types
                .entry(def.name.to_string())
                .or_default()
                .push((def.module.clone(), ty.clone()));
            by_module.entry(&def.module).or_default().push(ty.clone());
            for base in &def.bases {
                view.derived.entry(base.name.to_string()).or_default().push(ty.clone());
            }
        }
        let mut exports = Vec::new();
        let mut exports_by_header: BTreeMap<_, Vec<Value>> = BTreeMap::new();
        // Packs generate calls to these functions. The accessors of variables do not exist in C++,
        // so they are left out.
        for export in model.exports.iter().filter(|it| it.function.accessor.is_none()) {
            let function = view.declared(value(export), &export.function.span, None);
            let stem = export.header.file_stem().unwrap_or_default();
            exports_by_header.entry((&*export.module, stem)).or_default().push(function.clone());
            exports.push((&export.module, function));
        }
        view.size += exports.len();

        let mut modules = Vec::new();
        for module in &model.modules {
            view.depends.insert(module.name.clone(), module.depends.clone());
            let mut headers = Vec::new();
            for group in groups.iter().filter(|group| group.module.name == module.name) {
                let exports = exports_by_header.remove(&(&*module.name, group.stem));
                let header = view.of_group(group, exports.unwrap_or_default());
                view.headers.insert((module.name.clone(), group.stem.to_owned()), header.clone());
                headers.push(header);
            }
            let own = exports.iter().filter(|(owner, _)| **owner == module.name);
            let own = [
                ("headers", headers.into()),
                ("types", by_module.remove(&*module.name).unwrap_or_default().into()),
                ("exports", own.map(|(_, function)| function.clone()).collect()),
            ];
            let keys = with(&value(module), own);
            view.modules.insert(module.name.clone(), keys.clone());
            modules.push(keys);
        }
        let exports: Value = exports.into_iter().map(|(_, function)| function).collect();
        let (broma, adapted) = (value(&model.broma), value(&model.adapted));
        view.model = context! { version => model.version, modules, types, exports, broma, adapted };
        view
    }

    /// Wraps a declaration, and converts its numeric specifiers to numbers. The model stores them
    /// as text, which a template would compare wrongly with a number.
    fn declared(&self, mut keys: Value, span: &Span, stem: Option<StemId>) -> Value {
        let metadata = keys.get_attr("metadata").unwrap_or_default();
        let pairs =
            || metadata.as_object().and_then(|it| it.try_iter_pairs()).into_iter().flatten();
        let number = |(name, text): &(Value, Value)| {
            let text = text
                .as_str()
                .filter(|_| name.as_str().and_then(|it| self.specifiers.get(it)) == Some(&true))?;
            text.parse::<i128>()
                .map(Value::from)
                .or_else(|_| text.parse::<f64>().map(Value::from))
                .ok()
        };
        if pairs().any(|pair| number(&pair).is_some()) {
            let own = pairs().map(|pair| (pair.0.clone(), number(&pair).unwrap_or(pair.1)));
            keys = with(&keys, [("metadata", Value::from_pairs(own))]);
        }
        Value::from_object(DeclarationView { keys, span: span.clone(), stem })
    }

    fn of_type(&self, def: &TypeDef) -> Value {
        let keys = value(def);
        let placed = |key: &'static str, spans: &mut dyn Iterator<Item = &Span>| {
            let items = keys.get_attr(key).and_then(|list| list.try_iter()).into_iter().flatten();
            (key, items.zip(spans).map(|(item, span)| self.declared(item, span, None)).collect())
        };
        fn span_of(function: &Function) -> &Span {
            &function.span
        }
        let members = [
            placed("properties", &mut def.properties.iter().map(|it| &it.span)),
            placed("statics", &mut def.statics.iter().map(|it| &it.span)),
            placed("functions", &mut def.functions.iter().map(span_of)),
            placed("constructors", &mut def.constructors.iter().map(span_of)),
            placed("enumerators", &mut std::iter::repeat(&def.span)),
        ];
        let stem = def.header.file_stem().unwrap_or_default();
        let stem = self.stems.binary_search_by(|it| it.as_str().cmp(stem)).ok();
        self.declared(with(&keys, members), &def.span, stem)
    }

    fn of_group(&self, group: &HeaderGroup, exports: Vec<Value>) -> Value {
        let types = group.types.iter().filter_map(|def| self.find(def.name.as_str(), &def.module));
        context! {
            stem => group.stem,
            symbol => Symbol::from_segments([&*group.module.name, group.stem]).as_str(),
            paths => group.headers.iter().map(|it| it.path.as_str()).collect::<Value>(),
            includes => group.headers.iter().map(|it| it.include.as_str()).collect::<Value>(),
            types => types.collect::<Value>(),
            exports,
        }
    }

    /// Returns the type with this name. If there are several, it prefers the one in `module`, and
    /// then one in a dependency.
    pub fn find(&self, name: &str, module: &str) -> Option<Value> {
        let all = self.types.get(name)?;
        let own = all.iter().find(|(owner, _)| owner == module);
        let of_dependency = || {
            let depends = self.depends.get(module)?;
            all.iter().find(|(owner, _)| depends.contains(owner))
        };
        own.or_else(of_dependency).or(all.first()).map(|(_, ty)| ty.clone())
    }

    pub fn derived(&self, name: &str) -> Vec<Value> {
        self.derived.get(name).cloned().unwrap_or_default()
    }

    pub fn module(&self, name: &str) -> Value {
        self.modules.get(name).cloned().unwrap_or_default()
    }

    pub fn header(&self, module: &str, stem: &str) -> Value {
        self.headers.get(&(module.to_owned(), stem.to_owned())).cloned().unwrap_or_default()
    }

    /// Returns the variables of a template that is rendered for a header, together with `more`.
    pub fn scope(&self, group: &HeaderGroup, more: Value) -> Value {
        let name = &group.module.name;
        let own = context! { module => self.module(name), header => self.header(name, group.stem) };
        merge_maps([own, more])
    }
}

/// Returns the text of `key` in `value`. If there is none, the error says that the helper needs
/// `noun`.
pub fn text_of(value: &Value, key: &str, noun: &str) -> Result<Arc<str>, Error> {
    let text = value.get_attr(key).ok().and_then(|text| text.to_str());
    let message = || format!("this needs {noun}, not {}", value.kind());
    text.ok_or_else(|| Error::new(ErrorKind::InvalidOperation, message()))
}
