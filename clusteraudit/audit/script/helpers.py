"""The functions that a written program may hold, each after the modules and names that it imports."""

HELPERS: dict[str, tuple[tuple[str, ...], str]] = {
    "partition": (
        (),
        '''
def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))
''',
    ),
    "flat": (
        ("np",),
        '''
def flat(answer):
    """A plain list of labels."""
    return [-1 if label == "-1" else label for label in np.ravel(list(answer)).tolist()]
''',
    ),
    "from_groups": (
        (),
        '''
def from_groups(groups):
    """A label for each object."""
    members = sorted((row, label) for label, group in enumerate(groups) for row in group)
    assert [row for row, _ in members] == list(range(len(members))), "an object is in no group, or in two"
    return [label for _, label in members]
''',
    ),
    "from_mapping": (
        (),
        '''
def from_mapping(label_of):
    """A label for each object."""
    return [label_of[row] for row in range(len(label_of))]
''',
    ),
    "cut": (
        (),
        '''
def cut(tree, k):
    """The labels after all but the last k - 1 merges of a linkage matrix."""
    n = len(tree) + 1
    labels = list(range(n))
    for node, merge in enumerate(tree[: n - k], n):
        labels = [node if label in merge[:2] else label for label in labels]
    return labels
''',
    ),
    "nodes": (
        (),
        '''
def nodes(tree, rows=None):
    """The rows under each merge of a linkage matrix, with its height."""
    members = [(row,) for row in rows or range(len(tree) + 1)]
    for left, right, *_ in tree:
        members.append(tuple(sorted(members[int(left)] + members[int(right)])))
    return dict(zip(members[len(tree) + 1 :], tree[:, 2].tolist(), strict=True))
''',
    ),
    "height": (
        (),
        '''
def height(tree, one, other):
    """Where two objects merge."""
    return next(level for node, level in nodes(tree).items() if one in node and other in node)
''',
    ),
    "fresh": (
        ("copy",),
        """
def fresh(estimator, /, **params):
    estimator = copy.deepcopy(estimator)
    if hasattr(estimator, "set_params"):
        estimator.set_params(**params)
    else:
        vars(estimator).update(params)
    return estimator
""",
    ),
    "sparse_graph": (
        ("np", "scipy.sparse:csr_array"),
        """
def sparse_graph(n, edges):
    one, other, weights = np.array(edges, dtype=float).reshape(-1, 3).T
    ends = np.array([np.append(other, one), np.append(one, other)], dtype=np.int32)
    return csr_array((np.append(weights, weights), tuple(ends)), shape=(n, n))
""",
    ),
    "networkx_graph": (
        ("nx",),
        """
def networkx_graph(n, edges):
    graph = nx.empty_graph(n)
    graph.add_weighted_edges_from(edges)
    return graph
""",
    ),
    "igraph_graph": (
        ("igraph",),
        """
def igraph_graph(n, edges):
    graph = igraph.Graph(n, [edge[:2] for edge in edges])
    graph.es["weight"] = [edge[2] for edge in edges]
    return graph
""",
    ),
    "in_new_process": (
        ("os", "concurrent.futures:ProcessPoolExecutor", "multiprocessing:get_context"),
        """
def in_new_process(function, **environment):
    os.environ.update(environment)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function).result()
""",
    ),
    "printed_labels": (
        ("re",),
        r'''
def printed_labels(output, n):
    """Among numbers, lines of other text are passed over."""
    lines = [re.findall(r"""[^\s,;\[\]"']+""", line) for line in output.splitlines()]
    is_number = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|[-+]?inf", re.IGNORECASE).fullmatch
    numbers = [float(word) for line in lines if all(map(is_number, line)) for word in line]
    return numbers if len(numbers) == n else [-1 if word == "-1" else word for line in lines for word in line]
''',
    ),
}
