"""Whether two of TVM's functions are the same program.

Loops, blocks and buffers must agree exactly. Bindings, predicates, regions and stores must have the
same values at sampled iterations, however they are spelled. Names of variables do not count.
"""

import operator
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

import tvm_ffi

SAMPLES = 12
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Div": lambda a, b: a / (b or 1),
    "FloorDiv": lambda a, b: a // (b or 1),
    "FloorMod": lambda a, b: a % (b or 1),
    "Min": min,
    "Max": max,
    "EQ": operator.eq,
    "NE": operator.ne,
    "LT": operator.lt,
    "LE": operator.le,
    "GT": operator.gt,
    "GE": operator.ge,
    "And": operator.and_,
    "Or": operator.or_,
}
Fact = tuple[Any, ...]


def scramble(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode())


def rounded(value: Any) -> Any:
    return float(f"{value:.5g}") if isinstance(value, float) else int(value)


def buffer_name(buffer: Any) -> str:
    """As the printer would spell it, less the numbers that tell namesakes apart."""
    return re.sub(r"(_\d+)+$", "", re.sub(r"\W", "_", buffer.name))


def annotations(node: Any) -> list[tuple[str, str]]:
    return sorted((str(key), str(value)) for key, value in node.annotations.items())


class Iteration:
    """Lists the facts of a function at one sampled iteration of each of its loops."""

    def __init__(self, sample: int) -> None:
        self.sample = sample
        self.values: dict[int, Any] = {}

    def bind(self, var: Any, value: Any) -> None:
        self.values[var.__chandle__()] = value

    def value(self, e: Any) -> Any:
        kind = type(e).__name__
        if kind in ("IntImm", "FloatImm"):
            return e.value
        if kind == "Var":
            return self.values.get(e.__chandle__(), 3 + scramble(e.name, self.sample) % 20)
        if kind in ARITHMETIC:
            return ARITHMETIC[kind](self.value(e.a), self.value(e.b))
        if kind == "Not":
            return not self.value(e.a)
        if kind == "Select":
            return self.value(e.true_value if self.value(e.condition) else e.false_value)
        if kind == "Cast":
            is_integer = "int" in str(e.ty)
            return self.value(e.value) + (0 if is_integer else scramble(str(e.ty)) % 5 / 8)
        if kind == "TensorLoad":
            drawn = scramble(buffer_name(e.source), self.all(e.indices)) % 97
            return drawn if "int" in str(e.ty) else 1 + drawn / 97
        if e.op.name.endswith("if_then_else"):
            return self.value(e.args[1 if self.value(e.args[0]) else 2])
        return 1 + scramble(str(e.op.name), self.all(e.args)) % 97 / 97

    def all(self, expressions: Any) -> list[Any]:
        return [rounded(self.value(e)) for e in expressions]

    def buffers(self, buffers: Any) -> list[Fact]:
        return [(buffer_name(b), self.all(b.shape), str(b.dtype), b.scope()) for b in buffers]

    def regions(self, regions: Any) -> list[Fact]:
        return [
            (buffer_name(region.source), [self.all([r.min, r.extent]) for r in region.region])
            for region in regions
        ]

    def function(self, func: Any) -> Iterator[Fact]:
        yield "parameters", self.buffers(func.params)
        yield from self.statement(func.body, depth=0, runs=True)

    def statement(self, stmt: Any, depth: int, runs: bool) -> Iterator[Fact]:
        kind = type(stmt).__name__
        if kind == "SeqStmt":
            for member in stmt.seq:
                yield from self.statement(member, depth, runs)
        elif kind == "For":
            yield from self.loop(stmt, depth, runs)
        elif kind == "SBlockRealize":
            yield from self.block(stmt, depth, runs)
        elif kind == "IfThenElse":
            taken = runs and bool(self.value(stmt.condition))
            yield "if", depth, taken
            yield from self.statement(stmt.then_case, depth + 1, taken)
            if stmt.else_case is not None:
                yield from self.statement(stmt.else_case, depth + 1, runs and not taken)
        elif kind == "Bind":
            self.bind(stmt.var, self.value(stmt.value))
        elif kind == "BufferStore":
            stored = runs and self.all([*stmt.indices, stmt.value])
            yield "store", depth, buffer_name(stmt.buffer), stored
        else:
            yield kind, depth, runs and self.all([stmt.value])

    def loop(self, loop: Any, depth: int, runs: bool) -> Iterator[Fact]:
        start, extent = self.all([loop.min, loop.extent])
        thread = "" if loop.thread_binding is None else str(loop.thread_binding.thread_tag)
        yield "loop", depth, runs and (start, extent), int(loop.kind), thread, annotations(loop)
        step = [0, extent - 1, scramble(depth, self.sample)][min(self.sample, 2)]
        self.bind(loop.loop_var, start + step % max(extent, 1))
        yield from self.statement(loop.body, depth + 1, runs and extent > 0)

    def block(self, realize: Any, depth: int, runs: bool) -> Iterator[Fact]:
        block = realize.block
        name = str(block.name_hint)
        runs = runs and bool(self.value(realize.predicate))
        yield "block", depth, name, annotations(block), sorted(self.buffers(block.alloc_buffers))
        yield "predicate of", name, runs
        axes = []
        for axis, binding in zip(block.iter_vars, realize.iter_values, strict=True):
            self.bind(axis.var, self.value(binding))
            values = runs and self.all([axis.dom.min, axis.dom.extent, binding])
            axes.append((int(axis.iter_type), values))
        # The axes of such a copy come in the order in which its indices happen to be spelled.
        yield "axis list of", name, sorted(axes) if "auto_copy" in block.annotations else axes
        yield "reads of", name, runs and self.regions(block.reads)
        yield "writes of", name, runs and self.regions(block.writes)
        if block.match_buffers:  # the rest is an intrinsic's implementation, and ours are our own
            yield "operands of", name, runs and self.regions(m.source for m in block.match_buffers)
            return
        if block.init is not None:
            yield "init of", name
            yield from self.statement(block.init, depth + 1, runs)
        yield from self.statement(block.body, depth + 1, runs)


def difference(theirs: Any, ours: Any) -> str | None:
    """The first way in which `ours` differs from `theirs`, or None."""
    for sample in range(SAMPLES):
        facts = (Iteration(sample).function(func) for func in (theirs, ours))
        for expected, actual in zip_longest(*facts):
            if expected != actual:
                return f"TVM has {expected}, Loopscope has {actual}"
        if tvm_ffi.structural_equal(theirs, ours):
            break
    return None
