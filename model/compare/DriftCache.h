#pragma once

#include "model/compare/DriftCells.h"
#include "model/compare/DriftMeasure.h"
#include "model/run/Run.h"

namespace tensorscope {

/// Keeps what was listed and measured in a file for as long as it is unchanged, so that a growing run costs
/// one pass for each new checkpoint, and no older one is scanned again. It holds no catalog. One thread at a
/// time may use it.
class DriftCache {
public:
    struct Listed {
        QString name;
        QString label;
        Role role = Role::Trainable;
        DType dtype = DType::Float32;
        Shape shape;

        bool operator==(const Listed&) const = default;
    };
    /// A catalog's tensors, in its order. Checkpoints that list the same share one.
    using Listing = std::shared_ptr<const std::vector<Listed>>;

    struct Contents {
        Listing tensors;
        std::vector<Error> problems;
    };
    struct Measures {
        /// One for each of the checkpoint's tensors.
        std::shared_ptr<const PackedCells> cells;
        std::vector<Error> problems;
    };
    struct Request {
        DriftMeasure measure;
        Part::Kind kind;
        const Checkpoint& checkpoint;
        /// As CellSources has them.
        std::vector<const Checkpoint*> others;
        /// The tensors that need cells.
        std::vector<std::size_t> positions;
    };

    /// With a folder, the cells of large checkpoints are kept there too, for later launches.
    explicit DriftCache(QString folder = {});

    const Contents& contentsOf(const Checkpoint& checkpoint, const Task& task);
    /// Its tensors' positions, in the model's order.
    const std::vector<std::size_t>& orderOf(const Checkpoint& checkpoint, const Task& task);
    /// Reads only the tensors that it has no cells of. `progressed` is given the cells so far, and the share
    /// of those tensors that is done. What is finished is kept even if the task stops.
    Measures measure(const Request& request, const Task& task,
                     const std::function<void(const Measures&, double)>& progressed);
    /// Drops what belongs to files that are no longer open.
    void prune();

private:
    struct Pass {
        std::vector<std::weak_ptr<const void>> others;
        /// For each of the pass's measures.
        std::vector<std::shared_ptr<const PackedCells>> cells;
        std::vector<bool> isMeasured;
        std::vector<Error> problems;
    };
    struct Entry {
        Contents contents;
        std::vector<std::size_t> order;
        /// By the first of their measures.
        std::map<DriftMeasure, Pass> passes;
    };

    Listing listingOf(const Catalog& catalog);
    Pass& passFor(const Request& request, const Task& task);

    QString m_folder;
    std::map<std::weak_ptr<const void>, Entry, std::owner_less<>> m_byFile;
    Listing::weak_type m_lastListing;
};

/// In the user's cache folder.
QString driftCacheFolder();

} // namespace tensorscope
