/* Operators with their schedules made, for tests to add calls to. */
#pragma once

#define SMOOTH                                                                                     \
  "src = te.placeholder((20, 30), name='src')\n"                                                   \
  "mid = te.compute((20, 30), lambda y, x: src[y, x] * 3.0, name='mid')\n"                         \
  "out = te.compute((18, 30), lambda y, x: mid[y, x] + mid[y + 2, x], name='out')\n"               \
  "s = te.create_schedule(out.op)\n"                                                               \
  "y, x = out.op.axis\n"

#define PRODUCT                                                                                    \
  "a = te.placeholder((12, 10), name='a')\n"                                                       \
  "b = te.placeholder((10, 8), name='b')\n"                                                        \
  "k = te.reduce_axis((0, 10), name='k')\n"                                                        \
  "out = te.compute((12, 8), lambda i, j: te.sum(a[i, k] * b[k, j], axis=k), name='out')\n"        \
  "s = te.create_schedule(out.op)\n"                                                               \
  "i, j = out.op.axis\n"

#define THREADS                                                                                    \
  "yo, yi = s[out].split(y, factor=6)\n"                                                           \
  "s[out].bind(yo, te.thread_axis('blockIdx.x'))\n"                                                \
  "s[out].bind(yi, te.thread_axis('threadIdx.x'))\n"

/* `base` has two readers. */
#define DIAMOND_OPERATORS                                                                          \
  "src = te.placeholder((8, 12), name='src')\n"                                                    \
  "base = te.compute((8, 12), lambda i, j: te.exp(src[i, j]), name='base')\n"                      \
  "k = te.reduce_axis((0, 12), name='k')\n"                                                        \
  "total = te.compute((8,), lambda i: te.sum(base[i, k], axis=k), name='total')\n"                 \
  "out = te.compute((8, 12), lambda i, j: base[i, j] / total[i], name='out')\n"
#define DIAMOND DIAMOND_OPERATORS "s = te.create_schedule(out.op)\ni, j = out.op.axis\n"
