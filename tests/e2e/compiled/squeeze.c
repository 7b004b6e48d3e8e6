// Stands for a compression library. Only one of its functions has a telling string, and that one calls the others.

static volatile int sink;

#define STEP(n)                                                                          \
  __declspec(noinline) int squeeze_##n(int seed) {                                       \
    for (int turn = 0; turn < 40; ++turn) sink ^= seed * (n + turn) + sink / (turn + 3); \
    return sink;                                                                         \
  }

int squeeze_4(int seed);

STEP(1)
STEP(2)
STEP(3)

const char* volatile squeeze_error;

__declspec(noinline) int squeeze(int seed) {
  if (seed < 0) squeeze_error = "invalid literal/lengths set";
  return squeeze_1(seed) + squeeze_2(seed) + squeeze_3(seed) + squeeze_4(seed);
}

STEP(4)
