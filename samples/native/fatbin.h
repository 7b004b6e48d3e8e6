// The layout in which nvcc stores GPU code: a container of entries, one for each architecture. The code is left blank.
#pragma once

#include "library.h"

enum { PTX = 1, CUBIN = 2 };

struct FatbinHeader {
  unsigned signature;
  unsigned short version, header_size;
  unsigned long long body_size;
};

struct EntryHeader {
  unsigned short kind, version;
  unsigned header_size;
  unsigned long long code_size;
  unsigned compressed_size, unknown[2], architecture;
  unsigned long long name, flags, reserved, uncompressed_size;
};

#define ENTRY(entry_kind, sm, kib)                                                                                \
  {                                                                                                               \
    {                                                                                                             \
      .kind = entry_kind, .header_size = sizeof(struct EntryHeader), .code_size = (kib) * KIB, .architecture = sm \
    }                                                                                                             \
  }

// Defines `fatbin`, with machine code for three generations of GPU and PTX for those to come.
#define FATBIN(kib_each)                                                   \
  __attribute__((section(".nv_fatb"), used)) static const struct {         \
    struct FatbinHeader header;                                            \
    struct {                                                               \
      struct EntryHeader header;                                           \
      char code[(kib_each) * KIB];                                         \
    } entries[4];                                                          \
  } fatbin = {                                                             \
      {0xBA55ED50, 1, sizeof(struct FatbinHeader), sizeof fatbin.entries}, \
      {ENTRY(CUBIN, 75, kib_each), ENTRY(CUBIN, 86, kib_each), ENTRY(CUBIN, 90, kib_each), ENTRY(PTX, 90, kib_each)}}
