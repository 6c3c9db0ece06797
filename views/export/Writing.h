#pragma once

#include "model/core/Limits.h"
#include "model/core/Task.h"

#include <QIODevice>

#include <string>

namespace tensorscope {

/// Throws on a short write, as on a full disk.
void writeBytes(QIODevice& file, QByteArrayView bytes);

/// Gathers small pieces into large writes, before each of which the task may stop it.
struct BufferedWriter {
    QIODevice& file;
    const Task& task;
    std::string text;

    void flushIfFull()
    {
        if (std::ssize(text) >= limits::mebibyte)
            flush();
    }
    void flush();
};

/// Quoted where CSV needs it. A `'` goes before text that a spreadsheet would run as a formula.
std::string csvText(const QString& text);
/// The same for a cell that may hold a number, which stays one even if it is negative.
std::string csvCell(const QString& text);

} // namespace tensorscope
