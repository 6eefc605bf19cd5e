ir_tests += {
  'tiling-cost': files('kernels.c', 'test-cost.c'),
  'tiling-factors': files('kernels.c', 'test-factors.c'),
  'tiling-machines': files('kernels.c', 'test-machines.c'),
  'tiling-native': files('kernels.c', 'test-native.c'),
  'tiling-solve': files('kernels.c', 'test-solve.c'),
}
