#pragma once

#include "support/Fixtures.h"

#include <thread>

namespace tensorscope::testing {

/// Writes to a folder as two training runs would, on a thread of its own, until it is destroyed: every kind
/// of summary, and the demo's NeRF as checkpoints. It saves in two halves, keeps only the newest
/// checkpoints, and now and then starts a run again from nothing, so that the data stays bounded.
class Trainer {
public:
    explicit Trainer(const Scratch& folder);

private:
    void train(const std::stop_token& stop) const;
    void log(const QString& run, int step) const;
    void save(const QString& run, int step) const;

    const Scratch& m_folder;
    std::jthread m_thread;
};

} // namespace tensorscope::testing
