#ifdef _WIN32

#include "analyzer/platform/process.hpp"

#include <array>

#include "analyzer/platform/windows/api.hpp"

namespace dllscope::platform {
namespace {

/// As CommandLineToArgvW takes it apart again: backslashes double only before a quote.
std::wstring quote_argument(const std::string& argument) {
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : to_utf16(argument)) {
    if (letter == L'"') text.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, L'\\') + L'"';
}

Handle start_process(const std::string& path, std::span<const std::string> arguments, HANDLE output) {
  std::wstring line = quote_argument(path);
  for (const std::string& argument : arguments) line += L' ' + quote_argument(argument);
  STARTUPINFOW startup{};
  startup.cb = sizeof(startup);
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdOutput = startup.hStdError = output;
  PROCESS_INFORMATION started{};
  if (SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) == 0 ||
      CreateProcessW(to_utf16(path).c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                     &started) == 0) {
    throw_system_error(GetLastError());
  }
  CloseHandle(started.hThread);
  return Handle(started.hProcess);
}

}  // namespace

Outcome run_program(const std::string& path, std::span<const std::string> arguments) {
  HANDLE reading_end = nullptr;
  HANDLE writing_end = nullptr;
  if (CreatePipe(&reading_end, &writing_end, nullptr, 0) == 0) throw_system_error(GetLastError());
  const Handle reader(reading_end);
  Handle writer(writing_end);
  const Handle process = start_process(path, arguments, writer.get());
  writer.reset();

  Outcome outcome;
  std::array<char, 4096> buffer{};
  for (DWORD count = 0;
       ReadFile(reader.get(), buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr) != 0;) {
    outcome.output.append(buffer.data(), count);
  }
  WaitForSingleObject(process.get(), INFINITE);
  DWORD status = 0;
  outcome.succeeded = GetExitCodeProcess(process.get(), &status) != 0 && status == 0;
  return outcome;
}

}  // namespace dllscope::platform

#endif
