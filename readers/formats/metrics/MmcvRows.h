#pragma once

#include "readers/formats/metrics/JsonRow.h"

#include <QSet>

namespace tensorscope {

/// Gives the rows of MMCV's `.log.json` the steps that its own viewer shows. A training row's `iter` may
/// start again in each epoch, and a validation row's is only the number of its batches.
class MmcvRows {
public:
    static bool isRow(const Json& object);
    /// The line before the rows, which holds no curves.
    static bool isSettings(const Json& object);

    void add(const Json& object, MetricRows& rows);
    /// Adds the rows that were held back.
    void finish(MetricRows& rows);
    bool isHoldingBack() const { return !m_held.empty(); }

private:
    void addCounted(JsonRow row, bool isTraining, MetricRows& rows);

    /// A resumed log's first epoch cannot be counted until its length is known.
    std::vector<std::pair<JsonRow, bool>> m_held;
    std::optional<double> m_firstEpoch;
    double m_firstIteration = 0;
    double m_lastIteration = 0;
    /// 0 where `iter` runs on; nothing until the second epoch.
    std::optional<double> m_epochLength;
    double m_step = 0;
    QSet<QString> m_trainingKeys;
};

} // namespace tensorscope
