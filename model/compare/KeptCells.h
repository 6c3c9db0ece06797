#pragma once

#include "model/compare/CellMeasuring.h"
#include "model/compare/DriftCache.h"

namespace tensorscope {

/// The file in which one pass over a large checkpoint is kept between launches. It is named after the paths,
/// sizes and times of all that the pass reads, their tensors and a sample of their values. It only saves
/// time, so one that cannot be read or written is no error.
class KeptCells {
public:
    /// With no folder, or for a small checkpoint, it keeps nothing.
    KeptCells(const QString& folder, const DriftCache::Request& request, const CellSources& sources);

    void load(const std::function<void(const MeasuredCells&)>& loaded) const;
    /// It also removes the files used longest ago, once the folder is past its limit.
    void save(const std::vector<std::shared_ptr<const PackedCells>>& cells,
              const std::vector<bool>& isMeasured) const;

private:
    QString m_path;
    std::size_t m_tensors;
    std::size_t m_measures;
};

} // namespace tensorscope
