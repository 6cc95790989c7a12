import pytest
import torch

from psd_pipeline.training.pagerank import PageRank

NODES = 12
EDGES = [(3, 0), (0, 1), (1, 0), (2, 1), (1, 2), (5, 1), (4, 5), (6, 7), (7, 6), (8, 6), (9, 8), (2, 9)]


def iterate(scores, weights, steps, alpha):
    """The paper's iteration, on a dense matrix and one column of scores a word."""
    matrix = torch.zeros(NODES, NODES).index_put(tuple(torch.tensor(EDGES).T), weights)
    spread = scores
    for _ in range(steps):
        spread = alpha * scores + (1 - alpha) * matrix.T @ spread
    return spread


@pytest.mark.parametrize(("steps", "alpha"), [(0, 0.15), (1, 0.15), (10, 0.15), (4, 0.6)])
def test_folding_into_the_output_weights_equals_iterating_over_scores(steps, alpha):
    torch.manual_seed(0)
    layer = PageRank(EDGES, nodes=NODES, steps=steps, alpha=alpha, weights=torch.rand(len(EDGES)).numpy())
    rows, words = torch.randn(NODES, 70, requires_grad=True), torch.randn(70, 5)
    folded, iterated = layer(rows) @ words, iterate(rows @ words, layer.weights, steps, alpha)
    torch.testing.assert_close(folded, iterated, atol=1e-4, rtol=1e-4)

    trained = [rows, layer.weights] if steps else [rows]
    gradients = (torch.autograd.grad(scores.logsumexp(0).sum(), trained) for scores in (folded, iterated))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_an_edge_starts_at_one_over_the_edges_into_its_target():
    weights = dict(zip(EDGES, PageRank(EDGES, nodes=NODES, steps=1).weights.tolist()))
    assert (weights[3, 0], weights[2, 1], weights[4, 5]) == pytest.approx((1 / 2, 1 / 3, 1))


def test_precomputing_keeps_each_node_s_largest_shares():
    layer = PageRank(EDGES, nodes=NODES, steps=3)
    whole, cut = layer(torch.eye(NODES)).detach(), layer.precomputed(2)(torch.eye(NODES))
    torch.testing.assert_close(cut.topk(2).values, whole.topk(2).values)
    assert (cut > 0).sum(1).max() == 2
    assert not cut.requires_grad


def test_a_graph_without_edges_only_shrinks_the_scores():
    assert PageRank([], nodes=2, steps=3, alpha=0.5)(torch.ones(2, 1)).tolist() == [[0.5], [0.5]]
