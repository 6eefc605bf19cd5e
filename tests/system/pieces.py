"""Pieces of the inputs that these tests make up."""

IMPORTS = "import tvm\nfrom tvm import te, tir\nfrom tvm.script import tir as T\n"


def function(body, shape="(16,)"):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    buffer = f'T.Buffer({shape}, "float32")'
    return f"{IMPORTS}@T.prim_func\ndef f(A: {buffer}, B: {buffer}):\n{lines}"


def schedule(calls, extent="16", value="A[v] + 1"):
    """`calls` follow a schedule `sch` of one block, `b`, in one loop, `i`."""
    body = (
        f"for i in range({extent}):\n"
        "    with T.block('B'):\n"
        f"        v = T.axis.spatial({extent}, i)\n"
        f"        B[v] = {value}"
    )
    handles = "sch = tir.Schedule(f)\nb = sch.get_block('B')\ni, = sch.get_loops(b)\n"
    return function(body, f"({extent},)") + handles + calls + "\n"


def chain(length, value):
    """Tensors X0, X1, ... after `A`, each a `value` of the one before it. `X` is the last."""
    return (
        f"{IMPORTS}A = X = te.placeholder((16,), name='A')\n"
        f"for k in range({length}):\n"
        f"    X = te.compute((16,), lambda i: {value}, name=f'X{{k}}')\n"
    )


def inlined_chain(length, value):
    return chain(length, value) + (
        "sch = tir.Schedule(te.create_prim_func([A, X]))\n"
        f"for k in range({length} - 1, 0, -1):\n"
        "    sch.reverse_compute_inline(f'X{k}')\n"
    )
