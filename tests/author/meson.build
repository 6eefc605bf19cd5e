ir_tests += {
  'author-completion': files('test-completion.c'),
  'author-moves': files('test-moves.c'),
}

# For tests/tvm/test_moves.py.
executable('play-moves', 'play-moves.c', dependencies: ir_dep)
