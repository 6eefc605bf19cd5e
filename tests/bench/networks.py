"""Relax modules of any size, in the shape of a transformer: the benchmarks' operator graphs."""

NODES_PER_BLOCK = 25
HIDDEN = 'R.Tensor((128, 512), dtype="float32")'
SCORES = 'R.Tensor((128, 128), dtype="float32")'
WEIGHT = 'R.Tensor((512, 512), dtype="float32")'


class Network:
    """A function under construction. Its values are numbered as TVM's printer numbers them."""

    def __init__(self) -> None:
        self.params = [f"x: {HIDDEN}"]
        self.lines: list[str] = []

    def call(self, operator: str, *operands: str, result: str = HIDDEN) -> str:
        name = f"lv{len(self.lines)}"
        self.lines.append(f"{name}: {result} = R.{operator}({', '.join(operands)})")
        return name

    def parameter(self, prefix: str, annotation: str) -> str:
        name = f"{prefix}{len(self.params)}"
        self.params.append(f"{name}: {annotation}")
        return name

    def linear(self, value: str) -> str:
        return self.call("matmul", value, self.parameter("w", WEIGHT))

    def block(self, value: str, mask: str) -> str:
        normed = self.call("nn.rms_norm", value)
        query, key, content = (self.linear(normed) for _ in range(3))
        scores = self.call("matmul", query, self.call("permute_dims", key), result=SCORES)
        scores = self.call("nn.softmax", self.call("add", scores, mask, result=SCORES))
        value = self.call("add", value, self.linear(self.call("matmul", scores, content)))
        normed = self.call("nn.rms_norm", value)
        gate = self.call("nn.silu", self.linear(normed))
        return self.call(
            "add", value, self.linear(self.call("multiply", gate, self.linear(normed)))
        )


def transformer(nodes: int, shares_mask: bool = True) -> str:
    """The text of a module with about that many nodes. A shared mask has very long edges."""
    network, value = Network(), "x"
    mask = network.parameter("mask", SCORES)
    for number in range(nodes // NODES_PER_BLOCK):
        if number > 0 and not shares_mask:
            mask = network.parameter("mask", SCORES)
        value = network.block(value, mask)
    body = "".join(f"            {line}\n" for line in [*network.lines, f"R.output({value})"])
    return (
        "@I.ir_module\nclass Module:\n    @R.function\n"
        f"    def main({', '.join(network.params)}) -> {HIDDEN}:\n"
        f"        with R.dataflow():\n{body}        return {value}\n"
    )
