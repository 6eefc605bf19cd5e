"""Small Tensor Expression programs with random shapes, as source text that defines `func`."""

from collections.abc import Callable
from random import Random

Operator = Callable[["Shapes"], tuple[list[str], str]]
OPERATORS: list[Operator] = []


class Shapes:
    """Draws extents. In one program all are 32 or all are 64 bits wide, and one may be symbolic."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.wide = random.random() < 0.2
        self.symbolic = random.random() < 0.15

    def number(self) -> int:
        return self.random.choice([1, 3, 4, 6, 7, 8, 8, 12, 15, 16, 16, 24])

    def spell(self, number: int) -> str:
        return f"T.int64({number})" if self.wide else str(number)

    def fixed(self) -> str:
        return self.spell(self.number())

    def rows(self) -> str:
        if self.symbolic:
            return f'te.var("rows", "{"int64" if self.wide else "int32"}")'
        return self.fixed()


def operator(function: Operator) -> Operator:
    """Registers a function that gives the program's lines and the tensors that it takes."""
    OPERATORS.append(function)
    return function


def tensor(name: str, shape: str, dtype: str = "float32") -> str:
    return f'{name} = te.placeholder({shape}, "{dtype}", name="{name}")'


def stage(name: str, shape: str, body: str) -> str:
    return f'{name} = te.compute({shape}, lambda {body}, name="{name}")'


def axis(name: str, extent: str) -> str:
    return f'{name} = te.reduce_axis((0, {extent}), name="{name}")'


@operator
def gated_projection(shapes: Shapes) -> tuple[list[str], str]:
    finish = shapes.random.choice(["{}", "te.max({}, 0.0)", "({}) * 0.5"])
    return [
        f"n, m, depth = {shapes.rows()}, {shapes.fixed()}, {shapes.fixed()}",
        tensor("x", "(n, depth)"),
        tensor("w", "(depth, m)"),
        tensor("offset", "(m,)"),
        axis("r", "depth"),
        stage("proj", "(n, m)", "i, j: te.sum(x[i, r] * w[r, j], axis=r)"),
        stage("gate", "(n, m)", "i, j: " + finish.format("proj[i, j] + offset[j]")),
    ], "x, w, offset, gate"


@operator
def head_scores(shapes: Shapes) -> tuple[list[str], str]:
    return [
        f"n, heads, m, depth = {shapes.rows()}, {shapes.spell(2)}, {shapes.fixed()}, "
        + shapes.fixed(),
        tensor("query", "(heads, n, depth)", "float16"),
        tensor("key", "(heads, m, depth)", "float16"),
        axis("r", "depth"),
        stage(
            "score",
            "(heads, n, m)",
            'h, i, j: te.sum((query[h, i, r] * key[h, j, r]).astype("float32"), axis=r)',
        ),
    ], "query, key, score"


@operator
def standardise(shapes: Shapes) -> tuple[list[str], str]:
    return [
        f"n, m = {shapes.rows()}, {shapes.fixed()}",
        tensor("x", "(n, m)"),
        axis("r", "m"),
        axis("s", "m"),
        stage("level", "(n,)", "i: te.max(x[i, r], axis=r)"),
        stage("gap", "(n, m)", "i, j: x[i, j] - level[i]"),
        stage("energy", "(n,)", "i: te.sum(gap[i, s] * gap[i, s], axis=s)"),
        stage("unit", "(n, m)", "i, j: gap[i, j] / te.sqrt(energy[i])"),
    ], "x, unit"


@operator
def bordered_filter(shapes: Shapes) -> tuple[list[str], str]:
    stride = shapes.random.choice([1, 1, 2])
    return [
        f"n, m = {shapes.rows()}, {shapes.fixed()}",
        tensor("signal", f"(n, m * {stride})"),
        tensor("taps", f"({shapes.spell(3)},)"),
        axis("r", shapes.spell(3)),
        stage(
            "border",
            f"(n, m * {stride} + 2)",
            f"i, t: te.if_then_else(te.all(t >= 1, t < m * {stride} + 1), signal[i, t - 1], 0.0)",
        ),
        stage("filt", "(n, m)", f"i, t: te.sum(border[i, t * {stride} + r] * taps[r], axis=r)"),
    ], "signal, taps, filt"


@operator
def edge_strength(shapes: Shapes) -> tuple[list[str], str]:
    return [
        f"n, m = {shapes.rows()}, {shapes.fixed()}",
        tensor("photo", "(n + 2, m + 1)"),
        stage("gray", "(n + 2, m + 1)", "y, x: photo[y, x] * 0.25"),
        stage("slope", "(n + 2, m)", "y, x: gray[y, x + 1] - gray[y, x]"),
        stage("edge", "(n, m)", "y, x: slope[y, x] + slope[y + 2, x]"),
    ], "photo, edge"


@operator
def two_branches(shapes: Shapes) -> tuple[list[str], str]:
    return [
        f"n, m = {shapes.rows()}, {shapes.fixed()}",
        tensor("x", "(n, m)"),
        stage("stem", "(n, m)", "i, j: x[i, j] + 1.0"),
        stage("flip", "(m, n)", "j, i: stem[i, j] * 3.0"),
        stage("wave", "(n, m)", "i, j: te.exp(stem[i, j])"),
        stage("join", "(n, m)", "i, j: flip[j, i] - wave[i, j]"),
    ], "x, join"


@operator
def enlarge(shapes: Shapes) -> tuple[list[str], str]:
    return [
        f"n, m = {shapes.fixed()}, {shapes.fixed()}",
        tensor("small", "(n, m)", "int32"),
        stage("lift", "(n, m)", "y, x: small[y, x] + 5"),
        stage("big", "(n * 2, m * 3)", "y, x: lift[y // 2, x // 3]"),
        stage("line", "(n * m * 6,)", "t: big[t // (m * 3), t % (m * 3)]"),
    ], "small, line"


@operator
def moments(shapes: Shapes) -> tuple[list[str], str]:
    return [
        f"n, m = {shapes.rows()}, {shapes.fixed()}",
        tensor("x", "(n, m)"),
        axis("r", "m"),
        "both = te.comm_reducer(lambda a, b: (a[0] + b[0], a[1] + b[1]), "
        "lambda s, t: (T.float32(0), T.float32(0)))",
        "first, second = te.compute((n,), "
        'lambda i: both((x[i, r], x[i, r] * x[i, r]), axis=r), name="sums")',
        stage("spread", "(n,)", "i: second[i] - first[i] * first[i]"),
    ], "x, spread"


def draw_source(random: Random) -> list[str]:
    lines, tensors = random.choice(OPERATORS)(Shapes(random))
    return [*lines, f"func = te.create_prim_func([{tensors}])"]
