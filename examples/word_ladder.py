"""A word ladder, one letter at a time, searched from both ends."""

import vereda

WORDS = """
    bold bolt boat card care cart coat cold colt cord core corm dart farm firm fold ford form
    gold harm hold told ward ware warm warn wart wold wood word wore work worm worn
""".split()  # noqa: SIM905


def letters_apart(word, other):
    return sum(mine != theirs for mine, theirs in zip(word, other, strict=True))


def changes(word):
    return [(other, 1) for other in WORDS if letters_apart(word, other) == 1]


result = vereda.find_path(
    "boat",
    "farm",
    changes,
    algorithm="bidirectional",
    predecessors=changes,  # Every change can be undone.
    heuristic=lambda word: letters_apart(word, "farm"),
    reverse_heuristic=lambda word: letters_apart(word, "boat"),
)
print(f"{result.cost:g} changes:", " > ".join(result.path))
