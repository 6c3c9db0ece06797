#pragma once

#include "model/core/Error.h"

#include <optional>
#include <string_view>
#include <vector>

// The cells of a text table, and the numbers in them.
namespace tensorscope {

using Cells = std::vector<std::string_view>;

/// A separator of ' ' is any run of spaces and tabs, and '\0' is none. Cells lose their padding and quotes.
/// False if the line ends inside quotes.
bool splitCells(std::string_view line, char separator, Cells& cells);

enum class DecimalMark { Unknown, Point, Comma };

struct CellValue {
    enum class Kind {
        Missing, ///< Empty, `NA`, `null` and so on.
        Number,
        Text,
        Ambiguous, ///< `1,234`, where nothing tells what the comma means.
    };

    Kind kind = Kind::Text;
    double number = 0;
    /// Where it is written as one.
    std::optional<std::int64_t> integer;

    bool isNumeric() const { return kind == Kind::Number || kind == Kind::Ambiguous; }
};

/// `mark` only settles what the cell leaves open: `0,5` and `1.234,5` say by themselves what they mean.
CellValue cellValue(std::string_view cell, DecimalMark mark);
/// Numbers in brackets, as Python or NumPy prints them in one line: `[0.6, 0.2]`, `tensor([0.5])`.
std::optional<std::vector<double>> numberList(std::string_view cell);
/// The mark that the cell proves to be in use, if any.
DecimalMark markShownBy(std::string_view cell);

/// Says why a cell, in a line counted from 1, is no number.
Error badCell(std::string_view cell, const CellValue& value, std::int64_t line);

} // namespace tensorscope
