"""What `held` is worth: how much of the subject's own code ran, and on how large inputs."""

from dataclasses import dataclass

from clusteraudit.subjects.code.outline import Branch, Fork


@dataclass(frozen=True)
class Coverage:
    branches: int = 0
    never_reached: tuple[Branch, ...] = ()
    reason: str | None = None
    """Why there is no count of branches, if there is none."""
    unread: tuple[str, ...] = ()
    """The functions that are not counted, because their source was not found."""
    most_objects: int | None = None
    """In a generated input. None if there were none."""
    most_features: int | None = None
    untried: tuple[str, ...] = ()
    """The sizes that the code calls for, and that were beyond the limits or cost too much."""
    spared_laws: tuple[str, ...] = ()
    """Those that cannot afford all the sizes that the code calls for."""
    one_way: tuple[Fork, ...] = ()
    """The masks, clamps and roundings that steering saw go only one way. They do not count as branches."""
    only_on_ties: tuple[Branch, ...] = ()
    """The branches that steering reached only on inputs with equal distances."""

    @property
    def ran(self) -> int:
        return self.branches - len(self.never_reached)

    @property
    def share(self) -> float | None:
        if self.reason:
            return None
        return self.ran / self.branches if self.branches else 1.0
