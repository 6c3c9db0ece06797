#pragma once

#include "model/core/Task.h"

#include <functional>

namespace tensorscope::hdf5 {

/// Runs `work` in a child process, and gives its bytes or throws its Error.
///
/// The HDF5 library trusts what it reads: a few changed bytes make it crash or loop for ever. So it only
/// ever runs here, where that costs one error message. Each child has the library to itself, so no lock is
/// needed, and nothing stays open afterwards. `work` must not wait for another thread: it has none.
/// It may be run more than once, and may use a few gibibytes of memory beyond `answerBytes`.
QByteArray isolated(const std::function<QByteArray()>& work, const Task& task = {},
                    std::int64_t answerBytes = 0);

/// Called by `work` as it gets on. A child that computes for long without calling it is ended.
void noteProgress();

} // namespace tensorscope::hdf5
