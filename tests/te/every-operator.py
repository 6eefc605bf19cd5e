import tvm
from tvm import te, topi

n = te.var("n")
m = te.placeholder((4, 6), name="m")
row = te.placeholder((6,), name="row")
column = te.placeholder((4, 1), name="column")
cube = te.placeholder((2, 3, 4), name="cube")
tall = te.placeholder((n, 4))
k = te.reduce_axis((1, 4))
pair = te.compute((n,), lambda i: (tall[i, 0] + 1, tall[i, 1] * 2), attrs={"note": 1})
product = te.comm_reducer(lambda a, b: a * b, lambda t: te.const(1, t))

outputs = [
    *pair,
    te.compute((), lambda: product(tall[0, k], axis=k)),
    te.compute((), lambda: tall[0, 0]),
    te.compute((n, 1), lambda *index: tall(*index)),
    topi.nn.relu(topi.maximum(topi.add(m, row) * 2.0, column) - m),
    topi.clip(topi.sigmoid(topi.negative(m)), 0, 1),
    topi.nn.leaky_relu(topi.power(m, 2.0), 0.5),
    topi.cast(topi.broadcast_to(row, (2, 6)), "float16"),
    topi.sum(m, axis=1, keepdims=True),
    topi.max(m),
    topi.argmax(m, axis=1),
    topi.argmin(m, axis=0, select_last_index=True),
    topi.matmul(m, topi.transpose(m)),
    topi.nn.dense(m, m, topi.min(m, axis=1)),
    topi.nn.batch_matmul(cube, cube),
    topi.nn.softmax(m),
    topi.nn.log_softmax(m),
    topi.nn.pad(m, [0, 1], [0, 2]),
    topi.expand_dims(topi.reshape(m, (3, 8)), 1),
]
sch = tvm.tir.Schedule(te.create_prim_func([m, row, column, cube, tall, *outputs]))
