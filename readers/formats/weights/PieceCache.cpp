#include "readers/formats/weights/PieceCache.h"

#include <list>
#include <map>

namespace tensorscope {

struct PieceCache::Held {
    struct Slot {
        Shape key;
        /// Threads that want the same piece wait for the first.
        std::mutex mutex;
        std::optional<Tensor> values;
    };
    using Slots = std::list<std::shared_ptr<Slot>>;

    std::mutex mutex;
    /// The last used comes last.
    Slots byAge;
    std::map<Shape, Slots::iterator> byKey;

    std::shared_ptr<Slot> slotFor(const Shape& key, std::int64_t mostSlots)
    {
        const std::scoped_lock lock(mutex);
        const auto [found, isNew] = byKey.try_emplace(key);
        if (isNew) {
            found->second = byAge.insert(byAge.end(), std::make_shared<Slot>());
            byAge.back()->key = key;
        }
        byAge.splice(byAge.end(), byAge, found->second);
        if (std::ssize(byAge) > mostSlots) {
            byKey.erase(byAge.front()->key);
            byAge.pop_front();
        }
        return byAge.back();
    }
};

PieceCache::PieceCache(std::int64_t mostPieces)
    : m_mostPieces(std::max<std::int64_t>(mostPieces, 1))
{
}

std::shared_ptr<PieceCache::Held> PieceCache::held() const
{
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<Held> pieces = m_held.lock();
    if (!pieces)
        m_held = pieces = std::make_shared<Held>();
    return pieces;
}

Tensor PieceCache::get(const Shape& key, const LoadPiece& load) const
{
    // A comparison reads two tensors by turns, and either may have scales.
    thread_local std::array<std::shared_ptr<Held>, 4> recent;
    const std::shared_ptr<Held> pieces = held();
    const std::shared_ptr<Held::Slot> slot = pieces->slotFor(key, m_mostPieces);
    const std::scoped_lock lock(slot->mutex);
    if (!slot->values)
        slot->values = load();
    const auto place = std::find(recent.begin(), recent.end() - 1, pieces);
    std::rotate(recent.begin(), place, place + 1);
    recent.front() = pieces;
    return *slot->values;
}

} // namespace tensorscope
