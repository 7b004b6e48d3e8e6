#include "analyzer/cli/command_line.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/cli/output.hpp"
#include "analyzer/cli/target_options.hpp"

namespace dllscope::cli {
namespace {

using Catch::Matchers::ContainsSubstring;
using Words = std::vector<std::string>;

Options parse(Words arguments) { return std::get<Options>(parse_command_line(std::move(arguments))); }

/// Each as FORMAT:FILE.
Words outputs_of(Words flags) {
  flags.insert(flags.begin(), {"check", "env"});
  Words outputs;
  for (const Output& output : parse(flags).outputs) {
    outputs.push_back(format_names({&output.format, 1}).front() + ":" + output.path);
  }
  return outputs;
}

}  // namespace

TEST_CASE("a repeated flag never swallows a path") {
  const Options options = parse({"scan", "--import", "a, b", "one", "--import", "c", "two"});
  CHECK(options.request.imports == Words{"a, b", "c"});
  CHECK(options.request.paths == Words{"one", "two"});
}

TEST_CASE("a file takes the format that is named, else that of its extension") {
  CHECK(outputs_of({}) == Words{"text:"});
  CHECK(outputs_of({"-o", "R.HTML"}) == Words{"html:R.HTML"});
  CHECK(outputs_of({"-o", "r.sarif.json"}) == Words{"sarif:r.sarif.json"});
  CHECK(outputs_of({"--format", "json", "-o", "r.txt"}) == Words{"json:r.txt"});
  CHECK(outputs_of({"-o", R"(C:\r.json)"}) == Words{R"(json:C:\r.json)"});
  CHECK(outputs_of({"-o", "markdown:summary", "-o", "github:-"}) == Words{"markdown:summary", "github:"});
  CHECK(outputs_of({"--format", "github", "-o", "a.json", "-o", "b.md"}) ==
        Words{"json:a.json", "markdown:b.md", "github:"});
}

TEST_CASE("outputs that cannot work are refused") {
  CHECK_THROWS_WITH(outputs_of({"-o", "r.csv"}), ContainsSubstring("cannot write csv"));
  CHECK_THROWS_WITH(outputs_of({"--format", "xml"}), ContainsSubstring("Choose from text, json"));
  CHECK_THROWS_WITH(outputs_of({"-o", "text:-", "-o", "json:-"}), ContainsSubstring("two reports"));
  CHECK_THROWS_WITH(outputs_of({"--open"}), ContainsSubstring("--open needs a page"));
}

TEST_CASE("flags override the target") {
  Target target{.assumed_dlls = {"found.dll"}};
  parse({"scan", "env", "--python", "3.13t", "--machine", "ARM64", "--env", "Mode=a=b", "--add-path", "Library/bin",
         "--assume-driver", "nvidia"})
      .request.target.apply_to(target);
  CHECK(extension_suffix(target) == ".cp313t-win_arm64.pyd");
  CHECK(target.oldest_windows == WindowsVersion::win10);
  CHECK(target.variables.at("MODE") == "a=b");
  CHECK(target.path_folders == Words{R"(C:\env\Library\bin)"});
  CHECK(target.assumed_dlls == Words{"found.dll", "nvidia"});
}

TEST_CASE("a wrong word is named, with what would be right") {
  CHECK_THROWS_WITH(parse({"scna", "env"}), ContainsSubstring("Did you mean 'scan'?"));
  CHECK_THROWS_WITH(parse({".venv"}), ContainsSubstring("dllscope scan .venv"));
  CHECK_THROWS_WITH(parse({"scan", "env", "--python", "312"}), ContainsSubstring("Write it as 3.12"));
  CHECK_THROWS_WITH(parse({"scan", "env", "--machine", "mips"}), ContainsSubstring("x64, x86, arm64"));
  CHECK_THROWS_WITH(parse({"scan", "env", "--env", "NAME"}), ContainsSubstring("NAME=VALUE"));
  CHECK_THROWS_WITH(parse({"scan", "env", "--imprt", "a"}), ContainsSubstring("Did you mean --import?"));
  CHECK_THROWS_WITH(parse({"scan", "env", "--baseline=a"}), ContainsSubstring("--baseline is an option of `check`"));
  CHECK_THROWS_WITH(parse({"size", "env", "--top", "x"}), ContainsSubstring("'x' is no whole number"));
  CHECK_THROWS_WITH(parse({"check", "env", "--max-import-files", "-1"}), ContainsSubstring("no whole number"));
}

TEST_CASE("a word in the wrong place is explained") {
  CHECK_THROWS_WITH(parse({"-v", "scan", "env"}), ContainsSubstring("a command must come before -v"));
  CHECK_THROWS_WITH(parse({"diff", "a"}), ContainsSubstring("NEW is required"));
  CHECK_THROWS_WITH(parse({"diff", "a", "b", "c"}), ContainsSubstring("'c' is one argument too many"));
  CHECK_THROWS_WITH(parse({"scan", ".", "--import", "a,", "b"}), ContainsSubstring("needs quotes"));
  CHECK_THROWS_WITH(parse({"why", ".", "a.dll"}), ContainsSubstring("dllscope why a.dll ."));
}

TEST_CASE("help and version are words too") {
  const auto answer = [](Words arguments) { return std::get<HelpText>(parse_command_line(std::move(arguments))).text; };
  CHECK(answer({"help"}) == answer({"--help"}));
  CHECK(answer({"help", "scan"}) == answer({"scan", "--help"}));
  CHECK(answer({"version"}) == answer({"--version"}));
}

}  // namespace dllscope::cli
