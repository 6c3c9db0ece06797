#pragma once

#include "model/catalog/Catalog.h"
#include "model/core/LatestJob.h"
#include "model/tensor/Statistics.h"
#include "model/tensor/ValueHistogram.h"

#include <deque>

namespace tensorscope {

struct WeightProfile {
    Statistics statistics;
    ValueHistogram histogram;
};

/// Statistics and a small histogram for the weights that are asked about, worked out one by one.
class WeightProfiles : public QObject {
    Q_OBJECT

public:
    /// A larger weight is read only when its row is selected, so that a huge model's table stays instant.
    static constexpr std::int64_t largestUnasked = 1 << 22;

    WeightProfiles(Activity& activity, QObject* parent);

    void setCatalog(CatalogPointer catalog);
    /// Null until it is known, or if it is too large and not `isUrgent`.
    const Result<WeightProfile>* find(std::size_t weight, bool isUrgent = false);
    void pause();
    /// Those that failed or were cancelled are read again when they are next asked about.
    void forgetFailures();

signals:
    void arrived();

private:
    void startNext();

    LatestJob m_job;
    CatalogPointer m_catalog;
    std::map<std::size_t, Result<WeightProfile>> m_known;
    /// The most recently asked about first.
    std::deque<std::size_t> m_waiting;
};

} // namespace tensorscope
