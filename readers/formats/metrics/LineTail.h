#pragma once

#include "readers/Format.h"

#include <string_view>

namespace tensorscope {

/// Makes sense of a log's lines, one after another.
class LineParser {
public:
    virtual ~LineParser() = default;

    /// Lines are counted from 1. One that has not ended counts only if it seems whole, and is no fault.
    virtual void addLine(std::string_view line, std::int64_t number, bool hasEnded) = 0;
    virtual LogContents contents() const = 0;
    virtual std::unique_ptr<LineParser> copy() const = 0;
};

/// Makes a parser that suits the start of a file, or null if that says too little yet.
using MakeLineParser = std::function<std::unique_ptr<LineParser>(std::string_view sample)>;

/// Follows a text file. It starts again when what was read is no longer there, as when Lightning rewrites
/// its header to add a column.
std::unique_ptr<LogTail> lineTail(const Location& location, MakeLineParser makeParser);

} // namespace tensorscope
