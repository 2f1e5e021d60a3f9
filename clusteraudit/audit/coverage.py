"""Reads the subject before the search, and accounts for its branches after it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from clusteraudit.core.chance import stream
from clusteraudit.engine import tuning
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.reading.leads import Leads
from clusteraudit.engine.reading.recipes import fresh
from clusteraudit.engine.realistic import WIDE_STYLES
from clusteraudit.engine.ties import is_blind_to_jitter
from clusteraudit.laws.law import Law, TrialLaw
from clusteraudit.results.coverage import Coverage
from clusteraudit.subjects.code.outline import Outline
from clusteraudit.subjects.subject import Reached, Subject, SubjectFailure

_TRIES_PER_BRANCH = 3
_RICHNESS_OBJECTS = 130


def followed(subject: Subject) -> Outline:
    """Its outline. From here on, its calls note their branches."""
    try:
        outline = subject.outline()
    except SubjectFailure as failure:
        subject.restart()
        return Outline(unread=f"its code could not be read, as {failure.cause}")
    subject.follow(frozenset() if outline.branches else None)
    return outline


def _with_bits(leads: Leads, plan: Plan, metric: str | None) -> Leads:
    """Under a metric such as Jaccard's, only wide rows of bits are free of ties."""
    if metric is None or plan.kind.holds != "points":
        return leads
    rng = stream(plan.seed, "bits")
    pools = tuple(
        tuple(replace(fresh(family, plan.survey, plan.kind, rng), scale=1.0) for _ in range(tuning.POOL))
        for family in WIDE_STYLES
    )
    if not is_blind_to_jitter(metric, pools[0][0].build(plan.kind, plan.k)):
        return leads
    return replace(leads, pools=(*pools, *leads.pools), main_pools=len(pools) + leads.main_pools)


def with_leads(plan: Plan, subject: Subject, outline: Outline, *, exploring: bool) -> Plan:
    leads, survey = Leads(outline), plan.survey
    if exploring and outline.unread is None:
        from clusteraudit.engine.reading.explore import explore

        leads, failures = explore(subject, plan, outline, stream(plan.seed, "explore"))
        survey = replace(survey, failures=(*survey.failures, *failures))
    if exploring:
        leads = _with_bits(leads, plan, subject.traits.metric)
    leads = replace(leads, reached=leads.reached.union(subject.newly_reached()))
    return replace(plan, leads=leads, survey=survey)


def _reached_again(subject: Subject, leads: Leads, met: Sequence[Reached]) -> set[int]:
    """A branch that a task met counts if its input takes it in a new process too.

    Otherwise it might owe that to a cache, and so to which tasks happened to share a worker.
    """
    confirmed: set[int] = set()
    if not any(met):
        return confirmed
    subject.restart()
    subject.follow(leads.reached)
    subject.reseed(0)
    for branch in sorted(leads.unreached):
        for x, k in [reached[branch] for reached in met if branch in reached][:_TRIES_PER_BRANCH]:
            with suppress(SubjectFailure):  # the task has told of it
                subject.call(x, k)
            if branch in subject.newly_reached():
                confirmed.add(branch)
                break
    return confirmed


def _most_objects(law: Law, plan: Plan) -> int:
    """The searches for richness follow no leads."""
    if isinstance(law, TrialLaw):
        return law.most_objects(plan.kind) or tuning.MOST_OBJECTS
    return min(plan.survey.most, _RICHNESS_OBJECTS)


def coverage_of(
    subject: Subject, plan: Plan, met: Sequence[Reached], in_general: Iterable[Law] | None
) -> Coverage:
    """`in_general` has the laws that held on generated inputs, or is None if none were generated."""
    leads, outline = plan.leads, plan.leads.outline
    never = sorted(leads.unreached - _reached_again(subject, leads, met))
    found = Coverage(
        len(outline.branches),
        tuple(outline.branches[each] for each in never),
        outline.unread,
        outline.partly_unread,
    )
    if in_general is None:
        return found
    large = [recipe for lead in leads.large for recipe in lead.recipes]
    widest = plan.survey.features(max([tuning.WIDE[1], *(recipe.features for recipe in large)]))
    needed = [
        min(recipe.n for recipe in each) for each in (*leads.pools, *(lead.recipes for lead in leads.large))
    ]
    spared = [law.name for law in in_general if _most_objects(law, plan) < max(needed, default=0)]
    return replace(
        found,
        most_objects=max([plan.survey.most, *(recipe.n for recipe in large)]),
        most_features=widest if plan.kind.holds == "points" else None,
        untried=leads.untried,
        spared_laws=tuple(spared),
        one_way=leads.one_way,
        only_on_ties=tuple(outline.branches[each] for each in leads.only_on_ties),
    )
