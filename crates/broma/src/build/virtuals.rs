//! Assigns each virtual function its table and its slot, from the order of declaration.

use super::layout::ClassLayout;
use mirrorc_model::broma::{MethodRole, VirtualSignature};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const DESTRUCTOR: &str = "~";

/// A member function that exists on the platform.
pub struct PlatformMethod<'a> {
    pub name: &'a str,
    pub role: MethodRole,
    pub is_static: bool,
    pub is_marked: bool,
    pub signature: VirtualSignature,
}

#[derive(Clone)]
pub struct VtablePosition {
    /// The offset of the base whose table has the function. `this` must point there.
    pub offset: Option<u64>,
    pub slot: Option<u32>,
    /// It overrides nothing that is listed.
    pub is_new: bool,
    result: Rc<str>,
}

#[derive(Clone, Default)]
pub struct Vtable {
    places: FxHashMap<Rc<str>, VtablePosition>,
    /// The number of slots in the table at offset 0, if that is known.
    pub length: Option<u32>,
    /// Some table at another offset has functions that are not listed.
    has_unlisted_side: bool,
}

impl Vtable {
    fn inherited(record: &ClassLayout, tables: &[Option<Vtable>], is_microsoft: bool) -> Self {
        let mut table = Self { length: Some(0), ..Self::default() };
        let mut bases: Vec<_> = record.bases.iter().collect();
        bases.sort_by_key(|(_, offset)| offset.as_ref().ok().copied().unwrap_or(u64::MAX));
        let mut has_primary = record.has_own_table;
        for (id, offset) in bases {
            let (base, offset) = (id.and_then(|id| tables[id].as_ref()), offset.as_ref().ok());
            let is_whole = base.is_some_and(|it| it.length.is_some() && !it.has_unlisted_side);
            match base {
                Some(base) if is_whole && base.places.is_empty() => continue,
                Some(base) if offset == Some(&0) && !has_primary => {
                    (table, has_primary) = (base.clone(), true);
                    continue;
                }
                _ => table.has_unlisted_side |= !is_whole,
            }
            // This base's table may be the primary one, or the base may add a virtual destructor.
            if !has_primary || (!is_whole && !is_microsoft) {
                table.length = None;
            }
            for (call, place) in base.iter().flat_map(|base| &base.places) {
                let offset = offset.zip(place.offset).map(|(outer, inner)| outer + inner);
                table
                    .places
                    .entry(call.clone())
                    .or_insert(VtablePosition { offset, ..place.clone() });
            }
        }
        table
    }

    /// Builds a class's table. Also returns the position of each member that is virtual.
    pub fn new(
        record: &ClassLayout,
        tables: &[Option<Vtable>],
        members: &[PlatformMethod],
        (is_microsoft, is_partial): (bool, bool),
    ) -> (Self, Vec<Option<VtablePosition>>) {
        let mut table = Self::inherited(record, tables, is_microsoft);
        table.length = table.length.filter(|_| !is_partial);
        let mut order: Vec<_> = (0..members.len()).filter(|&at| !members[at].is_static).collect();
        if is_microsoft {
            // Overloads are grouped at the position of the first one, in reverse order.
            let first: FxHashMap<_, _> =
                members.iter().enumerate().rev().map(|(at, it)| (it.name, at)).collect();
            order.sort_by_key(|&at| (first[members[at].name], std::cmp::Reverse(at)));
        }
        let mut places = vec![None; members.len()];
        for at in order {
            let PlatformMethod { role, is_marked, signature, .. } = &members[at];
            places[at] = match role {
                MethodRole::Constructor | MethodRole::CopyConstructor => None,
                MethodRole::Destructor => table.add(DESTRUCTOR, "", *is_marked, is_microsoft),
                MethodRole::Function => {
                    table.add(&signature.call, &signature.result, *is_marked, is_microsoft)
                }
            };
        }
        table.add(DESTRUCTOR, "", false, is_microsoft);
        (table, places)
    }

    fn add(
        &mut self,
        call: &str,
        result: &str,
        is_marked: bool,
        is_microsoft: bool,
    ) -> Option<VtablePosition> {
        let is_new = !self.places.contains_key(call);
        let offset = match self.places.get(call) {
            None if !is_marked => return None,
            // A covariant result takes another slot only if it needs adjusting.
            Some(place) if *place.result != *result => {
                self.length = None;
                let offset = if is_microsoft { place.offset } else { Some(0) };
                return Some(VtablePosition {
                    offset,
                    slot: None,
                    is_new: false,
                    result: result.into(),
                });
            }
            Some(place) if is_microsoft || place.offset == Some(0) => return Some(place.clone()),
            _ => (!is_microsoft || !self.has_unlisted_side).then_some(0),
        };
        let slot = self.length.filter(|_| offset.is_some());
        self.length =
            slot.map(|slot| slot + if call == DESTRUCTOR && !is_microsoft { 2 } else { 1 });
        let place = VtablePosition { offset, slot, is_new: false, result: result.into() };
        self.places.insert(call.into(), place.clone());
        Some(VtablePosition { is_new, ..place })
    }
}
