#pragma once

#include "model/compare/Drift.h"

#include <QHash>

namespace tensorscope {

/// Settles a drift's steps and rows, and takes its cells as they are measured.
class DriftBuilder {
public:
    using Work = std::vector<std::pair<const Part*, const Checkpoint*>>;

    /// All four must outlive it.
    DriftBuilder(const RunEntry& run, const DriftRequest& request, DriftCache& cache, const Task& task);

    /// The checkpoints to read, in order.
    const Work& work() const { return m_work; }
    /// Gives the positions of the checkpoint's tensors that have rows; nothing if it cannot be read.
    std::optional<std::vector<std::size_t>> addRows(const Part& part, const Checkpoint& checkpoint);
    /// For the checkpoint whose rows were added last. `earlier` is the part's last that could be read before
    /// it.
    void addCells(const Part& part, const Checkpoint* earlier, const Checkpoint& checkpoint,
                  const DriftCache::Measures& measures);

    std::vector<Error>& problems() { return m_drift.problems; }
    /// As far as it is measured.
    Drift& drift();

private:
    struct PartRows {
        /// Indexes into the drift's rows, and into these by the tensor's name.
        std::vector<std::size_t> rows;
        QHash<QString, std::size_t> byName;
        std::vector<DriftColumn> columns;
        /// The listing that was placed last, and where each row is in it.
        DriftCache::Listing listing;
        std::shared_ptr<const std::vector<std::size_t>> positions;
    };

    std::vector<const Part*> chooseParts(const Run& run);
    void addWork(const Part& part);
    void place(const Part& part, const Checkpoint& checkpoint, const DriftCache::Listing& listing);
    /// Nothing for a tensor that the request leaves out.
    std::optional<DriftRow> rowOf(const Part& part, const DriftCache::Listed& entry) const;
    std::size_t indexOfStep(const Checkpoint& checkpoint) const;

    const DriftRequest& m_request;
    DriftCache& m_cache;
    const Task& m_task;
    Drift m_drift;
    Work m_work;
    std::map<const Part*, PartRows> m_parts;
    bool m_showsParts = false;
};

} // namespace tensorscope
