#include "tools/gen/files.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "base/plain_text.hpp"

namespace fsmcheck::gen {
namespace {

std::string stampOf(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which gives the same on every machine and in every run.
  for (const char byte : text) {
    if (byte != '\r') hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return fmt::format("// Checksum {:016x}, by which fsmcheck sees whether the text below was edited.", hash);
}

}  // namespace

std::optional<std::string> existing(const std::string& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) return std::nullopt;
  if (error) throw InputError(fmt::format("cannot read {}: {}", path, error.message()));
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw InputError(fmt::format("cannot read {}, so its code could not be kept", path));
  }
  requirePlainText(path, text);
  // CRLF is kept, and followed by what is added.
  if (text.find('\n') == std::string::npos) endLinesWithLf(text);
  return text;
}

std::string stamped(std::string_view text) { return fmt::format("{}\n{}", stampOf(text), text); }

bool isUntouched(std::string_view text) {
  text = withoutByteOrderMark(text);
  const size_t end = text.find_first_of("\r\n");
  return end != std::string_view::npos && text.substr(0, end) == stampOf(text.substr(text.find('\n') + 1));
}

GeneratedFile wholeFile(const std::string& path, std::string_view text) {
  GeneratedFile file{path, stamped(text), existing(path)};
  file.needsBackup = file.before && !file.before->empty() && !isUntouched(*file.before);
  return file;
}

}  // namespace fsmcheck::gen
