"""Relax modules of any size, in the shape of a transformer: the benchmarks' operator graphs."""

NODES_PER_BLOCK = 25
HIDDEN = 'R.Tensor((128, 512), dtype="float32")'
SCORES = 'R.Tensor((128, 128), dtype="float32")'
WEIGHT = 'R.Tensor((512, 512), dtype="float32")'


class Network:
    """A function under construction. Its values are numbered as TVM's printer numbers them."""

    def __init__(self) -> None:
        self.params = [f"x: {HIDDEN}", f"mask: {SCORES}"]
        self.lines: list[str] = []

    def call(self, operator: str, *operands: str, result: str = HIDDEN) -> str:
        name = f"lv{len(self.lines)}"
        self.lines.append(f"{name}: {result} = R.{operator}({', '.join(operands)})")
        return name

    def linear(self, value: str) -> str:
        weight = f"w{len(self.params)}"
        self.params.append(f"{weight}: {WEIGHT}")
        return self.call("matmul", value, weight)

    def block(self, value: str, activation: str) -> str:
        normed = self.call("nn.rms_norm", value)
        query, key, content = (self.linear(normed) for _ in range(3))
        scores = self.call("matmul", query, self.call("permute_dims", key), result=SCORES)
        scores = self.call("nn.softmax", self.call("add", scores, "mask", result=SCORES))
        value = self.call("add", value, self.linear(self.call("matmul", scores, content)))
        normed = self.call("nn.rms_norm", value)
        gate = self.call(activation, self.linear(normed))
        return self.call(
            "add", value, self.linear(self.call("multiply", gate, self.linear(normed)))
        )


def transformer(nodes: int, changed_block: int = -1) -> str:
    """The text of a module with about that many nodes. One block may have another activation."""
    network, value = Network(), "x"
    for number in range(nodes // NODES_PER_BLOCK):
        value = network.block(value, "nn.gelu" if number == changed_block else "nn.silu")
    body = "".join(f"            {line}\n" for line in [*network.lines, f"R.output({value})"])
    return (
        "@I.ir_module\nclass Module:\n    @R.function\n"
        f"    def main({', '.join(network.params)}) -> {HIDDEN}:\n"
        f"        with R.dataflow():\n{body}        return {value}\n"
    )
