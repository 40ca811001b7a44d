//! Minimum cut: splits the nodes of a graph in two at the least cost.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::dinics;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

/// Capacities are scaled to integers, so that a saturated edge is exactly saturated.
const STEPS_IN_ONE: f32 = 64.0;

/// Chooses nodes. Choosing one earns its gain, which may be negative, and separating two costs their link's weight.
pub fn minimum_cut(gains: &[f32], links: impl IntoIterator<Item = ([usize; 2], f32)>) -> Vec<bool> {
    let (mut graph, whole) = (DiGraph::<(), u64>::new(), |cost: f32| (cost * STEPS_IN_ONE) as u64);
    let nodes: Vec<NodeIndex> = (0..gains.len() + 2).map(|_| graph.add_node(())).collect();
    let (source, sink) = (nodes[gains.len()], nodes[gains.len() + 1]);
    for (&node, &gain) in nodes.iter().zip(gains) {
        let (from, to) = if gain > 0.0 { (source, node) } else { (node, sink) };
        graph.add_edge(from, to, whole(gain.abs()) + 1);
    }
    for ([one, other], weight) in links.into_iter().filter(|link| whole(link.1) > 0) {
        graph.add_edge(nodes[one], nodes[other], whole(weight));
        graph.add_edge(nodes[other], nodes[one], whole(weight));
    }
    let flows = dinics(&graph, source, sink).1;
    // The chosen nodes are those that the source still reaches in the residual graph.
    let residual = |node| {
        let onward =
            graph.edges_directed(node, Outgoing).filter(|edge| flows[edge.id().index()] < *edge.weight());
        let back = graph.edges_directed(node, Incoming).filter(|edge| flows[edge.id().index()] > 0);
        onward.map(|edge| edge.target()).chain(back.map(|edge| edge.source()))
    };
    let mut chosen = Vec::from_iter(nodes.iter().map(|&node| node == source));
    crate::flood(vec![source], residual, |_, next| !std::mem::replace(&mut chosen[next.index()], true));
    chosen.truncate(gains.len());
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(200))]
        #[test]
        fn no_other_choice_earns_more(
            gains in prop::collection::vec(-9..9i32, 7),
            links in prop::collection::vec((0..7usize, 0..7usize, 0..6i32), 0..14),
        ) {
            let earned = |is_chosen: &dyn Fn(usize) -> bool| {
                let parted = links.iter().filter(|link| is_chosen(link.0) != is_chosen(link.1));
                (0..7).filter(|&node| is_chosen(node)).map(|node| gains[node]).sum::<i32>()
                    - parted.map(|link| link.2).sum::<i32>()
            };
            let chosen = minimum_cut(
                &Vec::from_iter(gains.iter().map(|&gain| gain as f32)),
                links.iter().map(|link| ([link.0, link.1], link.2 as f32)),
            );
            let best = (0..128).map(|bits| earned(&|node| bits >> node & 1 == 1)).max();
            prop_assert_eq!(Some(earned(&|node| chosen[node])), best);
        }
    }
}
