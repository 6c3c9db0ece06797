#include "readers/formats/metrics/MmcvRows.h"

namespace tensorscope {

bool MmcvRows::isRow(const Json& object)
{
    const Json& mode = member(object, "mode");
    return (mode == "train" || mode == "val") && member(object, "epoch").is_number()
        && member(object, "iter").is_number() && !object.contains("step");
}

bool MmcvRows::isSettings(const Json& object)
{
    return !object.contains("mode")
        && (object.contains("env_info") || object.contains("exp_name") || object.contains("hook_msgs"))
        && !object.contains("step") && !object.contains("epoch") && !object.contains("iter");
}

void MmcvRows::add(const Json& object, MetricRows& rows)
{
    const bool isTraining = member(object, "mode") == "train";
    const auto epoch = member(object, "epoch").get<double>();
    const auto iteration = member(object, "iter").get<double>();
    if (isTraining && !m_firstEpoch) {
        m_firstEpoch = epoch;
        m_firstIteration = iteration;
    }
    if (isTraining && !m_epochLength && epoch > *m_firstEpoch) {
        m_epochLength = iteration <= m_lastIteration ? m_lastIteration : 0;
        finish(rows);
    }
    m_lastIteration = isTraining ? iteration : m_lastIteration;
    if (!m_epochLength && m_firstEpoch > 1)
        m_held.emplace_back(JsonRow::of(object), isTraining);
    else
        addCounted(JsonRow::of(object), isTraining, rows);
}

void MmcvRows::finish(MetricRows& rows)
{
    // An `iter` that runs on cannot double within a later epoch.
    if (!m_epochLength && m_lastIteration >= 2 * m_firstIteration)
        m_epochLength = m_lastIteration;
    for (auto& [row, isTraining] : std::exchange(m_held, {}))
        addCounted(std::move(row), isTraining, rows);
}

void MmcvRows::addCounted(JsonRow row, bool isTraining, MetricRows& rows)
{
    if (isTraining) {
        m_step = (row.number(u"epoch").value_or(1) - 1) * m_epochLength.value_or(0)
               + row.number(u"iter").value_or(0);
    } else {
        row.remove(u"epoch");
        row.remove(u"lr");
    }
    row.remove(u"iter");
    for (auto& [name, value] : row.numbers) {
        if (isTraining)
            m_trainingKeys.insert(name);
        else if (m_trainingKeys.contains(name))
            name.prepend(u"val/");
    }
    row.numbers.emplace_back("step", m_step);
    row.addTo(rows);
}

} // namespace tensorscope
