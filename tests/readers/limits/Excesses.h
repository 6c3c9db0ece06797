#pragma once

#include "support/Fixtures.h"

#include <functional>

namespace tensorscope::testing {

/// A file that is past a limit, or claims far more than it holds.
struct Excess {
    QString fileName;
    /// Words of the message that it must get.
    QString refusal;
    std::function<QByteArray()> bytes;
    /// Zeros follow the bytes up to this size. They take no room on disk.
    std::int64_t size = 0;

    /// Gives its path.
    QString write(const Scratch& scratch) const;
};

std::vector<Excess> excesses();

} // namespace tensorscope::testing
