//! Binds the member functions of a class.

use super::LibraryBuilder;
use super::bodies::{UnusableNames, drop_broken_bodies};
use super::classes::ClassDraft;
use super::index::IndexedClass;
use super::layout::ClassLayout;
use super::methods::{Overloads, ResolvedFunction, is_operator, method};
use super::reasons::{self, OmissionReason};
use super::virtuals::{PlatformMethod, Vtable, VtablePosition};
use crate::{mangle::MangledFunctionKind, syntax};
use mirrorc_model::broma::{self, BromaCall, MemberKind, MethodRole};
use mirrorc_model::{Function, Passing, Receiver, Type, VirtualFunction, keys};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub type MethodBinding = Result<(Function, broma::BromaMethod), OmissionReason>;

/// The preset has every virtual function of the classes of Cocos that it completes.
fn is_unknown_to_preset(entry: &IndexedClass, method: &syntax::FunctionSyntax) -> bool {
    let is_completed = entry.is_in_preset && entry.completion.is_some();
    is_completed
        && entry.class.head.name.starts_with("cocos2d::")
        && entry.restatement(method).is_none()
}

impl<'a> LibraryBuilder<'a> {
    pub(super) fn add_methods(
        &self,
        draft: &mut ClassDraft<'a>,
        record: &ClassLayout,
        tables: &[Option<Vtable>],
        names: &mut UnusableNames<'a>,
    ) -> Vtable {
        let (entry, platform) = (draft.entry, self.input.platform);
        let (present, absent): (Vec<_>, Vec<_>) =
            entry.methods.iter().copied().partition(|it| it.0.head.platforms.has(platform));
        for (written, file) in absent {
            draft.left_out.push((
                MemberKind::Method,
                file,
                written.head.clone(),
                OmissionReason::plain(reasons::MISSING),
            ));
        }
        let mut typed: Vec<_> =
            present.iter().map(|it| self.typed(it.0, it.1, &entry.class.head.name)).collect();
        let members = typed.iter().map(|it| PlatformMethod {
            name: &it.written.head.name,
            role: it.written.role,
            is_static: it.written.is_static,
            is_marked: entry.is_marked_virtual(it.written),
            signature: it.signature(),
        });
        let members: Vec<_> = members.collect();
        let (table, places) =
            Vtable::new(record, tables, &members, (platform.is_microsoft(), entry.is_partial));

        for (typed, place) in typed.iter_mut().zip(&places) {
            let syntax::FunctionSyntax { is_static, is_const, is_override, ref head, .. } =
                *typed.written;
            let is_added = place.as_ref().is_some_and(|it| it.is_new && it.slot.is_some());
            if is_override && is_added {
                let message = format!("`{}` overrides no function of a base", head.name);
                let help = "give it the parameters and the `const` of the base's function";
                draft.problems.push(super::invalid(typed.file, head, message, help));
            }
            if is_added && is_unknown_to_preset(entry, typed.written) {
                let message = format!(
                    "the preset knows no virtual function `{}` of `{}` with these parameters",
                    head.name, entry.class.head.name
                );
                let help = "the preset is for version 2.2081 of the bindings; for another, \
                            declare this class in `declarations`";
                draft.problems.push(super::invalid(typed.file, head, message, help));
            }
            let member = MangledFunctionKind::Member { is_const, is_virtual: place.is_some() };
            let kind = if is_static { MangledFunctionKind::Static } else { member };
            typed.symbols = self.symbols(typed.written, &entry.class.head.name, kind);
        }
        let mut overloads = Overloads::default();
        let bound = typed.iter().zip(&places).map(|(typed, place)| {
            let (function, method) = self.bind(draft, record, typed, place.as_ref())?;
            overloads.add(&method).map(|()| (function, method))
        });
        let mut bound: Vec<MethodBinding> = bound.collect();
        names.virtuals.extend(
            present.iter().zip(&places).filter(|it| it.1.is_some()).map(|it| &*it.0.0.head.name),
        );
        drop_broken_bodies(draft, &present, &mut bound, names);

        let is_bare = record.has_own_table && record.bases.is_empty() && record.fields.is_empty();
        let can_forward = |(bound, place): (&MethodBinding, &Option<VtablePosition>)| {
            let is_kept = |it: &mirrorc_model::Value| {
                it.passing == Passing::Value && it.ty != Type::String { view: true }
            };
            let is_plain = |it: &(Function, broma::BromaMethod)| {
                it.0.result.iter().all(is_kept) && !it.1.takes_selector()
            };
            place.is_none() || bound.as_ref().is_ok_and(is_plain)
        };
        draft.class.is_interface =
            is_bare && table.length.is_some() && bound.iter().zip(&places).all(can_forward);
        if draft.class.is_interface {
            draft.def.metadata.set_flag(keys::SCRIPTABLE);
            draft.def.is_final = false;
        }
        for (at, (bound, member)) in bound.into_iter().zip(members).enumerate() {
            let (written, file) = present[at];
            if let Some(place) =
                places[at].as_ref().filter(|_| written.role == MethodRole::Function)
            {
                let is_callable = place.offset.is_some();
                draft.class.overrides.push(broma::BromaOverride {
                    signature: member.signature,
                    address: written.bindings.number(platform).filter(|_| is_callable),
                    symbols: if is_callable { typed[at].symbols.clone() } else { Vec::new() },
                    this_offset: place.offset.unwrap_or(0),
                });
            }
            match bound {
                Ok((function, method))
                    if written.role != MethodRole::Destructor || draft.def.copyable =>
                {
                    self.keep(draft, function, method);
                }
                left => {
                    let is_needed = |_: &_| draft.class.is_interface;
                    draft
                        .class
                        .methods
                        .extend(left.as_ref().ok().filter(is_needed).map(|it| it.1.clone()));
                    let why = left.err().unwrap_or(OmissionReason::plain(reasons::LIFETIME));
                    draft.left_out.push((MemberKind::Method, file, written.head.clone(), why));
                }
            }
        }
        self.add_hooks(draft);
        let plain = present.iter().zip(&places).filter(|it| it.1.is_none() && !it.0.0.is_static);
        self.add_hiding(draft, record, plain.map(|it| it.0.0));
        self.add_hidden_statics(draft, record);
        table
    }

    /// Records the members that are left out, but hide a member of a base. `methods` are the
    /// non-virtual ones, which a call through the base would bypass.
    fn add_hiding(
        &self,
        draft: &mut ClassDraft,
        record: &ClassLayout,
        methods: impl Iterator<Item = &'a syntax::FunctionSyntax>,
    ) {
        let def = &draft.def;
        let own = def.functions.iter().map(|it| &*it.name);
        let own: FxHashSet<_> = own.chain(def.properties.iter().map(|it| &*it.name)).collect();
        let fields = draft.entry.structure.0.fields.iter();
        let fields = fields.filter(|it| matches!(it.content, syntax::FieldContent::Member { .. }));
        let heads = methods.map(|it| (&it.head, "()")).chain(fields.map(|it| (&it.head, "")));
        let hiding = heads.filter(|(head, _)| {
            head.platforms.has(self.input.platform)
                && !own.contains(&*head.name)
                && !is_operator(&head.name)
                && self.inherits(record, &head.name)
        });
        let hiding: BTreeSet<_> =
            hiding.map(|(head, call)| format!("{}{call}", head.name)).collect();
        draft.def.metadata.remove(broma::HIDES);
        if !hiding.is_empty() {
            draft.def.metadata.set(broma::HIDES, Vec::from_iter(hiding).join(","));
        }
    }

    /// As in C++, any member hides the static functions of that name, whether or not it is bound.
    fn add_hidden_statics(&self, draft: &mut ClassDraft, record: &ClassLayout) {
        let methods = draft.entry.methods.iter().map(|it| &it.0.head);
        let fields = draft.entry.structure.0.fields.iter().map(|it| &it.head);
        let present = methods.chain(fields).filter(|it| it.platforms.has(self.input.platform));
        let mut inherited = FxHashSet::default();
        self.add_statics_of_bases(record, &mut inherited);

        let mut hidden: BTreeSet<_> =
            present.map(|it| it.name.as_str()).filter(|name| inherited.contains(name)).collect();
        for bound in draft.def.functions.iter().filter(|it| it.receiver == Receiver::None) {
            hidden.remove(bound.name.as_str());
        }
        draft.def.metadata.remove(broma::HIDES_STATICS);
        if !hidden.is_empty() {
            draft.def.metadata.set(broma::HIDES_STATICS, Vec::from_iter(hidden).join(","));
        }
    }

    fn add_statics_of_bases(&self, record: &ClassLayout, names: &mut FxHashSet<&'a str>) {
        for id in record.bases.iter().filter_map(|it| it.0) {
            let statics = self.index.classes[id].methods.iter().filter(|it| it.0.is_static);
            names.extend(statics.map(|it| it.0.head.name.as_str()));
            self.add_statics_of_bases(self.record(id), names);
        }
    }

    fn inherits(&self, record: &ClassLayout, name: &str) -> bool {
        record.bases.iter().filter_map(|it| it.0).any(|id| {
            let base = &self.index.classes[id];
            base.methods.iter().any(|it| it.0.head.name == name)
                || base.structure.0.fields.iter().any(|it| it.head.name == name)
                || self.inherits(self.record(id), name)
        })
    }

    fn bind(
        &self,
        draft: &ClassDraft,
        record: &ClassLayout,
        typed: &ResolvedFunction,
        place: Option<&VtablePosition>,
    ) -> MethodBinding {
        let (written, name) = (typed.written, typed.written.head.name.as_str());
        let mut address = written.bindings.number(self.input.platform);
        let call = match (written.role, place) {
            (MethodRole::Function, _)
                if is_operator(name) && name.ends_with(|c: char| c.is_alphabetic())
                    || name == "operator=" =>
            {
                return Err(OmissionReason::plain(reasons::OPERATOR));
            }
            (MethodRole::Function, _)
                if draft.entry.structure.0.fields.iter().any(|it| it.head.name == name) =>
            {
                return Err(OmissionReason::plain(reasons::CLASH));
            }
            // An interface needs its virtual destructor to get the order of its table right.
            (MethodRole::Function, _)
            | (MethodRole::Destructor, Some(VtablePosition { slot: Some(_), .. })) => {
                self.call(typed, place)?
            }
            // Without an address or a body, the declaration only says that the class has such a
            // member.
            _ if written.bindings.0.is_empty() && written.body.is_none() => {
                return Err(OmissionReason::plain(reasons::LIFETIME));
            }
            _ if !draft.def.copyable => return Err(OmissionReason::plain(reasons::LIFETIME)),
            _ if !self.can_run(draft.entry, record, written) => {
                return Err(self
                    .call(typed, None)
                    .err()
                    .unwrap_or(OmissionReason::plain(reasons::LIFETIME)));
            }
            _ if written.body.is_some() => BromaCall::Body,
            (MethodRole::Destructor, _) => BromaCall::Host,
            (MethodRole::Constructor | MethodRole::CopyConstructor, _) => self.call(typed, None)?,
        };
        if matches!(call, BromaCall::Body | BromaCall::Host) {
            address = None;
        }
        let mut function = typed.function(name, place.is_some())?;
        if let Some(restated) = draft.entry.restatement(written) {
            function.metadata.inherit(&restated.head.metadata);
            function.metadata.remove(keys::HOOKABLE);
        }
        let this_offset = place.and_then(|place| place.offset).unwrap_or(0);
        let mut method = broma::BromaMethod {
            address,
            this_offset,
            ..method(&function, typed, call, draft.class.file)
        };
        if self.copies(written, &draft.entry.class.head.name).is_some() {
            method.role = MethodRole::CopyConstructor;
        }
        Ok((function, method))
    }

    fn keep(
        &self,
        ClassDraft { def, class, .. }: &mut ClassDraft,
        mut function: Function,
        method: broma::BromaMethod,
    ) {
        if method.role == MethodRole::Constructor && !function.parameters.is_empty() {
            def.constructors.push(function);
        } else if method.role == MethodRole::Function {
            if class.is_interface && function.is_virtual {
                function.is_pure =
                    !method.is_located() && method.body.is_none() && function.result.is_some();
                def.virtuals.push(VirtualFunction {
                    name: function.name.clone(),
                    parameters: function.parameters.len(),
                    is_pure: function.is_pure,
                    is_final: false,
                    is_private: false,
                    is_inherited: false,
                });
            }
            def.functions.push(function);
        }
        class.methods.push(method);
    }
}
