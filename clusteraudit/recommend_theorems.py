"""Whether a theorem says that no algorithm at all can have a set of laws."""

from collections.abc import Collection, Mapping

from clusteraudit.laws.words import listed
from clusteraudit.results import Audit

_IMPLICATIONS = (
    ({"inner-consistency", "outer-consistency"}, "consistency"),
    ({"mst-coherence"}, "order-consistency"),
    ({"path-coherence"}, "order-consistency"),
    ({"order-consistency"}, "scale-invariance"),
    ({"mct-coherence"}, "scale-invariance"),
    ({"flow-coherence"}, "scale-invariance"),
)
"""In an order that one pass suffices for. Scaling keeps every order, so it is a case of the last five."""
_KLEINBERG = ("scale-invariance", "richness", "consistency")
_AXIOMS = ("scale-invariance", "k-richness", "consistency")
_CHARACTERISED = {
    "path-coherence": ("single-linkage", None),
    "mst-coherence": ("single-linkage", None),
    "flow-coherence": ("max-sum", 2),
    "mct-coherence": ("max-sum", 2),
}
"""The one clustering function that has each law, and the only k for which that is proved."""


def _implied(required: Collection[str]) -> set[str]:
    laws = set(required)
    for premises, conclusion in _IMPLICATIONS:
        laws |= {conclusion} if premises <= laws else set()
    return laws


def _following(laws: Collection[str], required: Collection[str]) -> str:
    derived = [law for law in laws if law not in required]
    return f" Your requirements imply {listed(derived)}." if derived else ""


def _unique(required: Collection[str], k: int | None) -> list[tuple[str, str]]:
    if not _implied(required).issuperset(_AXIOMS):
        return []
    return [(law, name) for law, (name, at) in _CHARACTERISED.items() if law in required and at in (None, k)]


def _uniqueness(law: str, name: str) -> str:
    return f"By Bosagh Zadeh and Ben-David's theorem (2009), only {name} has {listed([*_AXIOMS, law])}"


def singled_out(required: Collection[str], k: int | None) -> str | None:
    """The theorem that leaves one algorithm at most, in words."""
    return next(
        (f"{_uniqueness(*each)}.{_following(_AXIOMS, required)}" for each in _unique(required, k)), None
    )


def ruled_out(required: Collection[str], k: int | None, audits: Mapping[str, Audit]) -> str | None:
    """The theorem that leaves none, in words. `audits` are those of the built-ins, by name."""
    if _implied(required).issuperset(_KLEINBERG):
        theorem = f"By Kleinberg's theorem (2002), no algorithm has {listed(_KLEINBERG)}."
        return (
            f"{theorem}{_following(_KLEINBERG, required)} Fix k, and ask for k-richness in place of richness."
        )
    for law, name in _unique(required, k):
        results = audits[name].results if name in audits else ()
        broken = [each.law for each in results if each.verdict == "violated" and each.scope == "general"]
        if broken:
            return f"{_uniqueness(law, name)}, and it breaks {listed(broken)}.{_following(_AXIOMS, required)}"
    return None
