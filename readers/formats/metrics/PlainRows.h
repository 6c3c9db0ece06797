#pragma once

#include "readers/formats/metrics/JsonRow.h"

namespace tensorscope {

/// Reads the usual row of a log many times as fast as JsonRow::of(parseJson(text)), and with the same result.
/// A copy starts afresh.
class PlainRows {
public:
    PlainRows();
    PlainRows(const PlainRows&);
    PlainRows& operator=(const PlainRows&) = delete;
    ~PlainRows();

    /// Null for all that is not plain: what is no strict JSON, has a list or a name twice, or has one of the
    /// keys by which MMCV and jsonpickle are known. The row lasts until the next call.
    const JsonRow* read(std::string_view text);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tensorscope
