#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "analyzer/python/syntax/module.hpp"
#include "tests/support/print_tree.hpp"

/// Answers each path on standard input with the tree of that file, on one line.
int main() {
  for (std::string path; std::getline(std::cin, path);) {
    std::ifstream file(path, std::ios::binary);
    const auto module = dllscope::python::syntax::Module::from_file({std::istreambuf_iterator<char>(file), {}});
    std::cout << print_tree(module->body(), dllscope::testing::Lines::shown) << '\n' << std::flush;
  }
}
