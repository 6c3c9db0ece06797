#include "views/pages/layers/WeightProfiles.h"

namespace tensorscope {

WeightProfiles::WeightProfiles(Activity& activity, QObject* parent)
    : QObject(parent)
    , m_job(activity, tr("Reading weights"))
{
}

void WeightProfiles::setCatalog(CatalogPointer catalog)
{
    if (catalog == m_catalog)
        return;
    m_catalog = std::move(catalog);
    m_known.clear();
    pause();
}

void WeightProfiles::pause()
{
    m_job.cancel();
    m_waiting.clear();
}

void WeightProfiles::forgetFailures()
{
    std::erase_if(m_known, [](const auto& known) { return !known.second; });
}

const Result<WeightProfile>* WeightProfiles::find(std::size_t weight, bool isUrgent)
{
    constexpr std::size_t mostWaiting = 120;
    if (const auto known = m_known.find(weight); known != m_known.end())
        return &known->second;
    const Tensor& tensor = m_catalog->tensors[weight].tensor;
    if (!tensor.isNumeric() || tensor.size() == 0 || (tensor.size() > largestUnasked && !isUrgent))
        return nullptr;

    std::erase(m_waiting, weight);
    m_waiting.push_front(weight);
    if (m_waiting.size() > mostWaiting)
        m_waiting.pop_back();
    if (!m_job.isRunning())
        startNext();
    return nullptr;
}

void WeightProfiles::startNext()
{
    std::erase_if(m_waiting, [this](std::size_t weight) { return m_known.contains(weight); });
    if (m_waiting.empty())
        return;
    const std::size_t weight = m_waiting.front();
    const auto profile = [tensor = m_catalog->tensors[weight].tensor](const Task& task) {
        const Statistics statistics = statisticsOf(tensor, task);
        return WeightProfile{statistics, histogramOf(tensor, statistics.range(), 32, task)};
    };
    m_job.start(profile, [this, weight](Result<WeightProfile> result) {
        if (!result && result.error().kind() == Error::Kind::Cancelled)
            m_waiting.clear();
        m_known.emplace(weight, std::move(result));
        startNext();
        emit arrived();
    });
}

} // namespace tensorscope
