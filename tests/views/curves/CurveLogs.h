#pragma once

#include "support/EventWriter.h"
#include "support/Fixtures.h"

namespace tensorscope::testing {

/// Steps `0` … `count - 1` of a tag.
template <class ValueAt>
QByteArray scalarEvents(const QByteArray& tag, int count, ValueAt valueAt)
{
    QByteArray bytes;
    for (int step = 0; step < count; ++step)
        bytes += events::scalar(tag, step, float(valueAt(step)));
    return bytes;
}

inline QString writeRun(const Scratch& scratch, const QString& run, const QByteArray& records)
{
    return scratch.write("logs/" + run + "/events.out.tfevents.1.test", events::fileHeader() + records);
}

/// The runs a, b and c, each with 101 steps of `loss` and `acc`. Their losses fall from 10, 20 and 30 by 0.05
/// a step, and that of b has a spike of 50 at step 63.
inline QString writeSweep(const Scratch& scratch)
{
    for (const int run : {0, 1, 2}) {
        const auto loss = [run](int step) {
            return run == 1 && step == 63 ? 50 : 10 * (run + 1) - step * 0.05;
        };
        const auto accuracy = [run](int step) { return step / (100.0 * (run + 1)); };
        writeRun(scratch, QChar('a' + run),
                 events::hparam("lr", run == 2 ? 0.5 : 0.25) + scalarEvents("loss", 101, loss)
                     + scalarEvents("acc", 101, accuracy));
    }
    return scratch.path("logs");
}

} // namespace tensorscope::testing
