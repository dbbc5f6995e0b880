from checker.proof import Proof, Sym
from exercises.prml.ch08.ex20_two_pass_schedule import (
    Schedule,
    extend_schedule,
    schedule_fault,
    two_pass_schedule,
)
from exercises.prml.ch08.factor_graphs import Scopes, neighbours_in, small_factor_trees
from exercises.prml.ch08.graphs import Link, neighbours_of, rooted_trees
from reference.prml.ch08.trees import outward, two_passes


@two_pass_schedule.derivation
def derive_schedule(proof: Proof, solution: Sym) -> None:
    title = (
        "going in, a node has heard from its children; going out, from its parent too: "
        "every rooted tree of up to seven nodes, with either kind of root"
    )
    proof.exhaust(
        title,
        small_factor_trees(7),
        lambda graph: not schedule_fault(solution(graph, "n0"), neighbours_in(graph)),
    )


@two_pass_schedule.solution
def in_and_out(graph: Scopes, root: str) -> Schedule:
    return two_passes(neighbours_in(graph), root)


@two_pass_schedule.slip
def inward_only(graph: Scopes, root: str) -> Schedule:
    """After your schedule, only the root has heard from all its neighbours."""
    schedule = in_and_out(graph, root)
    return schedule[: len(schedule) // 2]


@two_pass_schedule.slip
def outward_first(graph: Scopes, root: str) -> Schedule:
    """Your root speaks first. Which nodes can send without having heard anything?"""
    links = outward(neighbours_in(graph), root)
    return links + [(child, parent) for parent, child in reversed(links)]


@two_pass_schedule.slip
def root_taken_for_a_variable(graph: Scopes, root: str) -> Schedule:
    """Your schedule is built round a variable. The root may be a factor."""
    return in_and_out(graph, graph[root][0] if root in graph else root)


@extend_schedule.derivation
def derive_induction(proof: Proof, solution: Sym) -> None:
    def stays_valid(links: list[Link]) -> bool:
        schedule = Schedule()
        for count, (parent, leaf) in enumerate(links, start=1):
            schedule = solution(schedule, leaf, parent)
            if schedule_fault(schedule, neighbours_of(links[:count])):
                return False
        return True

    title = (
        "a new leaf waits for no one, and no one waits for the reply to it: "
        "every tree of up to seven nodes, grown leaf by leaf from the empty schedule"
    )
    proof.exhaust(title, rooted_trees(7), stays_valid)


@extend_schedule.solution
def leaf_first_and_last(old: Schedule, leaf: str, attached_to: str) -> Schedule:
    return [(leaf, attached_to), *old, (attached_to, leaf)]


@extend_schedule.slip
def both_at_the_end(old: Schedule, leaf: str, attached_to: str) -> Schedule:
    """The leaf's neighbour now has one more node to hear from before it may send its old
    messages."""
    return [*old, (leaf, attached_to), (attached_to, leaf)]


@extend_schedule.slip
def both_at_the_start(old: Schedule, leaf: str, attached_to: str) -> Schedule:
    """You answer the leaf at once. What must its neighbour have heard by then?"""
    return [(leaf, attached_to), (attached_to, leaf), *old]
