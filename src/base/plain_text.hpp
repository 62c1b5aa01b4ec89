// What every reader of a user's file asks of its bytes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fsmcheck {

constexpr std::string_view kSaveAsUtf8 = "save the file as UTF-8";

std::string_view withoutByteOrderMark(std::string_view text);

/// Turns each CRLF, and each CR on its own, into LF, from that offset on.
void endLinesWithLf(std::string& text, size_t from = 0);

/// Throws InputError if there is a NUL byte, as there is in UTF-16 and in binary files.
void requirePlainText(const std::string& path, std::string_view text);

bool isUtf8(std::string_view text);
/// For text that is only for show. If it is not UTF-8, each byte beyond ASCII becomes `?`.
std::string asUtf8(std::string text);

}  // namespace fsmcheck
