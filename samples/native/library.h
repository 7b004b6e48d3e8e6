#pragma once

#define EXPORT __declspec(dllexport)
#define IMPORT __declspec(dllimport)

#define KIB 1024
#define TEXT_OF(number) #number

// Stands in for the code of a real library.
#define CODE_OF_SIZE(kib) __asm__(".text\n.fill " TEXT_OF(kib) " * 1024, 1, 0xCC\n")
