use crate::{HeaderId, Headers, IncludeResolver, SearchPath};
use camino::Utf8PathBuf;
use pathfinding::prelude::{bfs, dfs_reach, strongly_connected_components};

/// The file that an `#include` resolves to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IncludeTarget {
    Header(HeaderId),
    /// A file that is in one of the project's include folders, but belongs to no module.
    External(Utf8PathBuf),
    /// A header of the compiler or the system, or a missing one.
    Unresolved,
    Generated,
}

/// The includes of some root headers and of all that they include, under one search path and in
/// every `#if` branch.
#[derive(Debug, PartialEq)]
pub struct IncludeGraph {
    edges: Vec<Option<Vec<IncludeTarget>>>,
}

impl IncludeGraph {
    pub fn new(
        headers: &Headers,
        roots: impl IntoIterator<Item = HeaderId>,
        search: &SearchPath,
        resolver: &mut IncludeResolver,
    ) -> Self {
        let mut graph = Self { edges: vec![None; headers.len()] };
        let search = resolver.search_index(search);
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(id) = pending.pop() {
            if graph.edges[id].is_some() {
                continue;
            }
            graph.edges[id] = Some(resolver.edges(id, search));
            pending.extend(graph.included_headers(id));
        }
        graph
    }

    /// Returns a target for each of [`Scan::includes`](crate::Scan::includes), or none if `id` is
    /// not reachable from a root.
    pub fn edges(&self, id: HeaderId) -> &[IncludeTarget] {
        self.edges[id].as_deref().unwrap_or_default()
    }

    pub fn included_headers(&self, id: HeaderId) -> impl Iterator<Item = HeaderId> {
        self.edges(id).iter().filter_map(|edge| match edge {
            IncludeTarget::Header(id) => Some(*id),
            IncludeTarget::External(_) | IncludeTarget::Unresolved | IncludeTarget::Generated => {
                None
            }
        })
    }

    pub fn includes_a_generated_header(&self, from: HeaderId) -> bool {
        let mut reachable = dfs_reach(from, |&id| self.included_headers(id));
        reachable.any(|id| self.edges(id).contains(&IncludeTarget::Generated))
    }

    /// Returns the shortest chain of includes from one header to another, with both ends. The chain
    /// has at least one include, so from a header to itself it is a cycle.
    pub fn shortest_path(&self, from: HeaderId, to: HeaderId) -> Option<Vec<HeaderId>> {
        let next = |at: &Option<HeaderId>| self.included_headers(at.unwrap_or(from)).map(Some);
        let path = bfs(&None, next, |at| *at == Some(to))?;
        Some(path.into_iter().map(|at| at.unwrap_or(from)).collect())
    }

    /// Returns the groups of headers that include one another, each in ascending order.
    pub fn cycles(&self) -> Vec<Vec<HeaderId>> {
        let reachable: Vec<_> = self.reachable().collect();
        let mut groups = strongly_connected_components(&reachable, |&id| self.included_headers(id));
        groups.retain(|group| group.len() > 1);
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_unstable();
        groups
    }

    /// Returns the roots, and the headers that are reachable from them.
    pub fn reachable(&self) -> impl Iterator<Item = HeaderId> {
        (0..self.edges.len()).filter(|&id| self.edges[id].is_some())
    }
}
