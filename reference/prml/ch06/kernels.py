"""The two ways to combine feature vectors, derived once."""

from collections.abc import Callable

from checker.proof import Proof, Sym, dot, flatten, stack, trace

type SymbolicMap = Callable[[Sym], Sym]


def two_points(proof: Proof) -> tuple[Sym, Sym]:
    return proof.vector("x", proof.size("D")), proof.vector("x′", proof.size("D"))


def derive_stacked_map(proof: Proof, first: SymbolicMap, second: SymbolicMap) -> Sym:
    x, y = two_points(proof)
    phi = proof.define_function("phi", lambda x: stack(first(x), second(x)))
    kernel = dot(first(x), first(y)) + dot(second(x), second(y))
    proof.claim("stacking the features adds the kernels", dot(phi(x), phi(y)), kernel)
    proof.step("write out phi", dot(stack(first(x), second(x)), stack(first(y), second(y))))
    proof.step("split the sum over the entries into its two blocks", kernel)
    return phi


def derive_product_map(proof: Proof, first: SymbolicMap, second: SymbolicMap) -> Sym:
    x, y = two_points(proof)
    phi = proof.define_function("phi", lambda x: flatten(first(x) * second(x).T))
    kernel = dot(first(x), first(y)) * dot(second(x), second(y))
    proof.claim("all products of features multiply the kernels", dot(phi(x), phi(y)), kernel)
    proof.step("∑ᵢⱼ UᵢⱼVᵢⱼ = tr(UᵀV)", trace(second(x) * first(x).T * first(y) * second(y).T))
    proof.step(
        "take out the scalar in the middle",
        dot(first(x), first(y)) * trace(second(x) * second(y).T),
    )
    proof.step("the trace of an outer product is the inner product", kernel)
    return phi
