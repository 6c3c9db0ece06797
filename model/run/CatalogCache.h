#pragma once

#include "model/catalog/Catalog.h"
#include "model/core/Limits.h"

namespace tensorscope {

/// Keeps the catalogs of the checkpoints that were used last, within a budget. The others are scanned again
/// when they are next needed. A catalog that anything still holds is never scanned twice, so pointers to
/// one checkpoint's catalog are always equal. Any thread may use it.
class CatalogCache {
public:
    /// In bytes, as `footprintOf` counts them. Small and large catalogs have `bytes` each, so that a pass
    /// over large ones does not push out the small. The last two of each stay, whatever they take.
    struct Budget {
        std::int64_t bytes = 48 * limits::mebibyte;
        std::int64_t largestSmall = 4 * limits::mebibyte;
    };

    explicit CatalogCache(Budget budget);
    /// The one that all opened files share.
    static const CatalogCache& shared();

    /// For `Checkpoint::contents`. What was made from the first scan must hold for the later ones, so they
    /// throw Error::Kind::Changed unless `isUnchanged`.
    std::shared_ptr<const Lazy<Catalog>> contents(std::function<Catalog(const Task&)> scan,
                                                  std::function<bool()> isUnchanged) const;

private:
    class Shelf;
    class Entry;
    struct State;

    std::shared_ptr<State> m_state;
};

/// About how much memory it takes, leaving out any values that its tensors hold.
std::int64_t footprintOf(const Catalog& catalog);

} // namespace tensorscope
