"""Random calls on a live TVM schedule, as lines of Python.

A line fetches its own blocks and loops, so any line can be dropped from the end of a script.
Arguments are plausible but unchecked: TVM decides which calls are legal.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

SCOPES = ["global", "shared", "local"]


@dataclass(frozen=True)
class Block:
    name: str
    node: Any
    loops: list[Any]

    def __str__(self) -> str:
        return f'sch.get_sblock("{self.name}")'

    def loop(self, depth: int) -> str:
        return f"sch.get_loops({self})[{depth}]"


class Draw:
    """Choices among what the schedule holds. Each raises IndexError where there is nothing."""

    def __init__(self, random: Random, schedule: Any) -> None:
        self.random = random
        self.schedule = schedule
        found = self._blocks_in(schedule.get_sblock("root"))
        names = Counter(block.name for block in found)
        self.blocks = [block for block in found if names[block.name] == 1]
        self.block = random.choice(self.blocks)

    def _blocks_in(self, scope: Any) -> list[Block]:
        found = []
        for handle in self.schedule.get_child_blocks(scope):
            node = self.schedule.get(handle)
            loops = [self.schedule.get(loop) for loop in self.schedule.get_loops(handle)]
            found += [Block(str(node.name_hint), node, loops), *self._blocks_in(handle)]
        return found

    def prefer(self, suits: Callable[[Any], object]) -> Block:
        """As a rule, turns to a block whose node suits the call."""
        suitable = [block for block in self.blocks if suits(block.node)]
        if suitable and self.random.random() < 0.9:
            self.block = self.random.choice(suitable)
        return self.block

    def neighbour(self, query: str) -> Block:
        """As a rule, one of the block's producers or consumers."""
        handles = getattr(self.schedule, query)(self.schedule.get_sblock(self.block.name))
        names = {self.schedule.get(handle).name_hint for handle in handles}
        near = [block for block in self.blocks if block.name in names]
        return self.random.choice(near if self.random.random() < 0.9 else self.blocks)

    def depth(self, block: Block | None = None) -> int:
        return self.random.choice(range(len((block or self.block).loops)))

    def loop(self, block: Block | None = None) -> str:
        return (block or self.block).loop(self.depth(block))

    def index(self, side: str) -> int:
        return self.random.choice(range(len(getattr(self.block.node, side + "s"))))

    def side(self) -> str:
        return self.random.choice(["read", "write"])

    def region(self, side: str, index: int) -> Any:
        return getattr(self.block.node, side + "s")[index]

    def scope(self) -> str:
        return f'"{self.random.choice(SCOPES)}"'

    def flag(self) -> bool:
        return self.random.random() < 0.5

    def factor(self) -> int:
        return self.random.choice([1, 2, 2, 3, 4, 4, 5, 8])

    def index_map(self, extents: list[Any], kept: list[int] | None = None) -> str:
        """Permutes the indices that are kept, and may split one or fuse two."""
        order = list(range(len(extents))) if kept is None else kept
        self.random.shuffle(order)
        results = [f"d{position}" for position in order]
        at = self.random.choice(range(len(order)))
        shape = self.random.choice(["permute", "split", "split", "fuse"])
        if shape == "split":
            factor = self.factor()
            results.append(f"{results[at]} % {factor}")
            results[at] += f" // {factor}"
        elif shape == "fuse" and at > 0 and (inner := constant(extents[order[at]])):
            results[at - 1 : at + 1] = [f"{results[at - 1]} * {inner} + {results[at]}"]
        return f"lambda {parameters(len(extents))}: ({', '.join(results)},)"

    def axis_extents(self) -> list[Any]:
        return [axis.dom.extent for axis in self.block.node.iter_vars]


def constant(expression: Any) -> int | None:
    return int(expression) if type(expression).__name__ == "IntImm" else None


def parameters(count: int) -> str:
    return ", ".join(f"d{position}" for position in range(count))


def reduces(node: Any) -> bool:
    return node.init is not None


def reads_a_window(node: Any) -> bool:
    ranges = [dimension for read in node.reads for dimension in read.region]
    return any(constant(r.extent) != 1 or type(r.min).__name__ == "Add" for r in ranges)


def updates(node: Any) -> bool:
    return any(read.source.same_as(write.source) for read in node.reads for write in node.writes)


# Each gives the arguments of the primitive that it is named after, or else a whole line.
Writer = Callable[[Draw], str]
WRITERS: dict[str, tuple[Writer, int]] = {}


def writes(*names: str, weight: int = 2) -> Callable[[Writer], Writer]:
    def register(writer: Writer) -> Writer:
        WRITERS.update(dict.fromkeys(names, (writer, weight)))
        return writer

    return register


@writes("parallel", "vectorize", "unroll", "add_unit_loop", weight=1)
def one_loop(draw: Draw) -> str:
    return draw.loop()


@writes("compute_inline", "reverse_compute_inline")
def one_block(draw: Draw) -> str:
    return str(draw.block)


@writes("split", weight=8)
def split(draw: Draw) -> str:
    factors: list[int | None] = [draw.factor() for _ in range(draw.random.choice([1, 1, 2]))]
    factors.insert(draw.random.choice([0, 0, 1]), None)
    return f"{draw.loop()}, {factors}, preserve_unit_iters={draw.flag()}"


@writes("fuse", weight=4)
def fuse(draw: Draw) -> str:
    depth = draw.random.choice(range(len(draw.block.loops) - 1))
    loops = f"{draw.block.loop(depth)}, {draw.block.loop(depth + 1)}"
    return f"{loops}, preserve_unit_iters={draw.flag()}"


@writes("reorder", weight=4)
def reorder(draw: Draw) -> str:
    depths = list(range(len(draw.block.loops)))
    draw.random.shuffle(depths)
    return ", ".join(draw.block.loop(depth) for depth in [depths[0], depths[1], *depths[2:3]])


@writes("merge")
def merge(draw: Draw) -> str:
    depth = draw.random.choice([0, draw.depth()])
    others = [
        block for block in draw.blocks if len(block.loops) > depth and block is not draw.block
    ]
    return f"{draw.block.loop(depth)}, {draw.random.choice(others).loop(depth)}"


@writes("loop_partition")
def loop_partition(draw: Draw) -> str:
    factor = draw.factor()
    return f"{draw.loop()}, {draw.random.choice([[factor], [factor, None], [1, None, factor]])}"


@writes("reorder_block_iter_var", weight=1)
def reorder_block_iter_var(draw: Draw) -> str:
    order = list(range(len(draw.block.node.iter_vars)))
    draw.random.shuffle(order)
    return f"{draw.block}, {order}"


@writes("bind")
def bind(draw: Draw) -> str:
    return f'{draw.loop()}, "{draw.random.choice(["blockIdx.x", "threadIdx.x", "vthread.x"])}"'


@writes("cache_read", weight=3)
def cache_read(draw: Draw) -> str:
    return f"{draw.block}, {draw.index('read')}, {draw.scope()}"


@writes("cache_inplace")
def cache_inplace(draw: Draw) -> str:
    draw.prefer(updates)
    return cache_read(draw)


@writes("cache_write", "set_scope")
def cache_write(draw: Draw) -> str:
    return f"{draw.block}, {draw.index('write')}, {draw.scope()}"


def reindex_cache(draw: Draw, side: str) -> str:
    index = draw.index(side)
    text = str(draw.region(side, index))
    axes = [axis.var.name for axis in draw.block.node.iter_vars]
    kept = [at for at, name in enumerate(axes) if name in text or draw.random.random() < 0.1]
    return f"{draw.block}, {index}, {draw.scope()}, {draw.index_map(draw.axis_extents(), kept)}"


@writes("reindex_cache_read")
def reindex_cache_read(draw: Draw) -> str:
    return reindex_cache(draw, "read")


@writes("reindex_cache_write")
def reindex_cache_write(draw: Draw) -> str:
    return reindex_cache(draw, "write")


@writes("cache_index")
def cache_index(draw: Draw) -> str:
    block = draw.prefer(lambda node: "//" in str(node.body))
    return f"{block}, {draw.scope()}, {draw.random.choice([0, 1])}"


@writes("reindex")
def reindex(draw: Draw) -> str:
    side = draw.side()
    return f'{draw.block}, ("{side}", {draw.index(side)})'


@writes("read_at")
def read_at(draw: Draw) -> str:
    return f"{draw.loop()}, {cache_read(draw)}"


@writes("write_at")
def write_at(draw: Draw) -> str:
    return f"{draw.loop()}, {cache_write(draw)}"


@writes("compute_at", weight=8)
def compute_at(draw: Draw) -> str:
    return f"{draw.block}, {draw.loop(draw.neighbour('get_consumers'))}, {draw.flag()}"


@writes("reverse_compute_at", weight=5)
def reverse_compute_at(draw: Draw) -> str:
    return f"{draw.block}, {draw.loop(draw.neighbour('get_producers'))}, {draw.flag()}"


@writes("fuse_reduction_epilogue")
def fuse_reduction_epilogue(draw: Draw) -> str:
    return f"{draw.prefer(reduces)}, {draw.neighbour('get_consumers')}"


@writes("decompose_reduction")
def decompose_reduction(draw: Draw) -> str:
    return f"{draw.prefer(reduces)}, {draw.loop()}"


@writes("rfactor")
def rfactor(draw: Draw) -> str:
    block = draw.prefer(reduces)
    depth = draw.random.choice([draw.depth(), len(block.loops) - 1])
    return f"{block.loop(depth)}, {draw.random.choice([0, 1, -1])}"


@writes("storage_align", weight=1)
def storage_align(draw: Draw) -> str:
    return f"{draw.block}, {draw.index('write')}, {draw.random.choice([0, -1, -2])}, 8, 1"


@writes("unsafe_set_dtype", weight=1)
def unsafe_set_dtype(draw: Draw) -> str:
    return f'{draw.block}, {draw.index("write")}, "float16"'


@writes("blockize")
def blockize(draw: Draw) -> str:
    return f"{draw.loop()}, preserve_unit_iters={draw.flag()}"


@writes("annotate", weight=1)
def annotate(draw: Draw) -> str:
    value = draw.random.choice([3, '"fast"', [1, 2]])
    return f'{draw.loop() if draw.flag() else draw.block}, "hint", {value}'


@writes("unannotate", weight=1)
def unannotate(draw: Draw) -> str:
    target = draw.loop() if draw.flag() else draw.block
    return f'sch.annotate({target}, "draft", 1); sch.unannotate({target}, "draft")'


@writes("transform_layout", weight=4)
def transform_layout(draw: Draw) -> str:
    side = draw.side()
    index = draw.index(side)
    buffer = draw.region(side, index).source
    zero = "0" if "int" in str(buffer.dtype) else "0.0"
    option = draw.random.choice(["", f", pad_value={zero}", ", assume_injective_transform=True"])
    return f'{draw.block}, ("{side}", {index}), {draw.index_map(list(buffer.shape))}{option}'


@writes("transform_block_layout", weight=3)
def transform_block_layout(draw: Draw) -> str:
    return f"{draw.block}, {draw.index_map(draw.axis_extents())}"


@writes("decompose_padding")
def decompose_padding(draw: Draw) -> str:
    return f"{draw.prefer(lambda node: 'if_then_else' in str(node.body))}, {draw.loop()}"


@writes("pad_einsum")
def pad_einsum(draw: Draw) -> str:
    return f"{draw.block}, {[draw.factor() for _ in draw.block.node.iter_vars]}"


@writes("rolling_buffer", weight=3)
def rolling_buffer(draw: Draw) -> str:
    consumer = draw.prefer(reads_a_window)
    producer = draw.neighbour("get_producers")
    attach = f"sch.compute_at({producer}, {draw.loop(consumer)}); " if draw.flag() else ""
    return f"{attach}sch.rolling_buffer({producer}, 0)"


@writes("unsafe_hide_buffer_access", weight=1)
def unsafe_hide_buffer_access(draw: Draw) -> str:
    return f'{draw.block}, "read", [{draw.index("read")}]'


@writes("annotate_buffer_access", weight=1)
def annotate_buffer_access(draw: Draw) -> str:
    side = draw.side()
    index = draw.index(side)
    count = len(draw.block.node.iter_vars)
    axes = [f"d{draw.random.choice(range(count))}" for _ in draw.region(side, index).region]
    ranges = ", ".join(f"({axis}, {axis} + 2)" if draw.flag() else axis for axis in axes)
    return f'{draw.block}, {index}, "{side}", lambda {parameters(count)}: ({ranges},)'


def tiled(draw: Draw, primitive: str) -> str:
    depth = draw.depth()
    extent = constant(draw.block.loops[depth].extent) or 1
    inner = math.gcd(extent, draw.factor())
    loop = draw.block.loop(depth)
    return f"sch.split({loop}, sch.{primitive}({loop}, 2, decision={[extent // inner, inner]}))"


@writes("sample_perfect_tile", weight=1)
def sample_perfect_tile(draw: Draw) -> str:
    return tiled(draw, "sample_perfect_tile")


@writes("sample_partitioned_tile", weight=1)
def sample_partitioned_tile(draw: Draw) -> str:
    return tiled(draw, "sample_partitioned_tile")


@writes("sample_categorical", weight=1)
def sample_categorical(draw: Draw) -> str:
    factor = f"sch.sample_categorical([2, 3], [0.5, 0.5], decision={int(draw.flag())})"
    return f"sch.split({draw.loop()}, [None, {factor}])"


@writes("sample_compute_location", weight=1)
def sample_compute_location(draw: Draw) -> str:
    decision = draw.random.choice([-2, -1, 0, 1])
    location = f"sch.sample_compute_location({draw.block}, decision={decision})"
    return f"sch.compute_at({draw.block}, {location}, True)"


def draw_call(random: Random, schedule: Any, favourite: str) -> tuple[str, str] | None:
    """A primitive's name and a line that calls it, or None if the draw found nothing to work on."""
    weights = [weight for _, weight in WRITERS.values()]
    name = favourite if random.random() < 0.25 else random.choices(list(WRITERS), weights)[0]
    try:
        text = WRITERS[name][0](Draw(random, schedule))
    except IndexError:
        return None
    return name, text if f"sch.{name}(" in text else f"sch.{name}({text})"
