#pragma once

#include "readers/folders/files/LogFile.h"

namespace tensorscope {

/// What the name of a table or a console log says: `seed1` and `val` of `seed1_val.csv`.
struct LogName {
    explicit LogName(const LogFile& log);

    QString stem;
    /// The words that make it a part of a run, such as a phase or a metric; and the others.
    QString part;
    QString run;
    /// It names a seed, a fold or a trial, and so never carries on from another log.
    bool namesTrial = false;
};

} // namespace tensorscope
