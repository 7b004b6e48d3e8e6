// The code of a DLL that links two static libraries.

int squeeze(int seed);
int silent(int seed);

__declspec(dllexport) int run(int seed) { return squeeze(seed) + silent(seed); }
