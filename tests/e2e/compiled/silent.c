// Stands for a library that leaves no trace of its name.

static volatile int sink;

int silent(int seed) {
#pragma clang loop unroll(full)
  for (int turn = 0; turn < 200; ++turn) sink ^= seed * turn + sink / (turn + 3);
  return sink;
}
