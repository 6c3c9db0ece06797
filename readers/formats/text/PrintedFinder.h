#pragma once

#include "readers/formats/text/PrintedValues.h"

namespace tensorscope {

struct Printed {
    /// Where its marker, its first bracket or its first value is.
    std::size_t start = 0;
    /// Whether a framework's own word, such as `tensor(`, announces it.
    bool isMarked = false;
    PrintedValues values;
    /// What its repr says before and after the values.
    std::string notes;
};

/// Finds the tensors among a console's lines, in order, also those that cannot be read.
class PrintedFinder {
public:
    explicit PrintedFinder(std::string_view text, Task task = {});

    std::optional<Printed> next();

private:
    std::optional<Printed> callAt(std::size_t bracket);
    std::optional<Printed> reprAt(std::size_t start);
    std::optional<Printed> markedAt(std::size_t start, std::size_t valuesAt, std::string_view notes);
    std::optional<Printed> bracketAt(std::size_t start);

    std::string_view m_text;
    Task m_task;
    std::size_t m_position = 0;
    /// Of the last that was found.
    std::size_t m_end = 0;
};

} // namespace tensorscope
