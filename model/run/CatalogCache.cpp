#include "model/run/CatalogCache.h"

#include "model/core/JobScope.h"
#include "model/core/ThreadPool.h"
#include "model/graph/Graph.h"

#include <list>
#include <unordered_map>

namespace tensorscope {
namespace {

/// Freeing a large catalog takes long, and the last to let go of it may be the GUI thread.
CatalogPointer freedOnWorker(Catalog catalog, const std::shared_ptr<ThreadPool>& worker)
{
    return {new Catalog(std::move(catalog)), [worker](const Catalog* unused) {
                CatalogPointer owned(unused);
                if (!JobScope::current())
                    worker->start([held = std::move(owned)] {});
            }};
}

} // namespace

/// Catalogs in order of their last use.
class CatalogCache::Shelf {
public:
    void keep(const Entry* owner, const CatalogPointer& catalog, std::int64_t bytes, std::int64_t budget)
    {
        // Comparing takes two.
        constexpr std::size_t fewestKept = 2;
        // Declared before the lock, to be freed after it.
        Items released;
        const std::scoped_lock lock(m_mutex);
        takeOut(owner, released);
        m_places[owner] = m_items.insert(m_items.end(), {owner, catalog, bytes});
        m_bytes += bytes;
        while (m_bytes > budget && m_items.size() > fewestKept)
            takeOut(m_items.front().owner, released);
    }

    void release(const Entry* owner)
    {
        Items released;
        const std::scoped_lock lock(m_mutex);
        takeOut(owner, released);
    }

private:
    struct Item {
        const Entry* owner;
        CatalogPointer catalog;
        std::int64_t bytes;
    };
    using Items = std::list<Item>;

    void takeOut(const Entry* owner, Items& released)
    {
        if (const auto place = m_places.extract(owner)) {
            m_bytes -= place.mapped()->bytes;
            released.splice(released.end(), m_items, place.mapped());
        }
    }

    std::mutex m_mutex;
    Items m_items;
    std::unordered_map<const Entry*, Items::iterator> m_places;
    std::int64_t m_bytes = 0;
};

struct CatalogCache::State {
    Budget budget;
    Shelf small;
    Shelf large;
    std::shared_ptr<ThreadPool> freeing = std::make_shared<ThreadPool>(1);
};

/// One checkpoint. Its catalog leaves the shelf with it, so a closed source holds no memory.
class CatalogCache::Entry {
public:
    Entry(std::shared_ptr<State> state, std::function<Catalog(const Task&)> scan,
          std::function<bool()> isUnchanged)
        : m_state(std::move(state))
        , m_scan(std::move(scan))
        , m_isUnchanged(std::move(isUnchanged))
    {
    }

    ~Entry() { shelf().release(this); }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;

    CatalogPointer fetch(const Task& task)
    {
        CatalogPointer catalog = m_catalog.lock();
        if (!catalog) {
            Catalog scanned = m_bytes ? scanAgain(task) : m_scan(task);
            m_bytes = footprintOf(scanned);
            catalog = isLarge() ? freedOnWorker(std::move(scanned), m_state->freeing)
                                : std::make_shared<const Catalog>(std::move(scanned));
            m_catalog = catalog;
        }
        shelf().keep(this, catalog, *m_bytes, m_state->budget.bytes);
        return catalog;
    }

private:
    bool isLarge() const { return m_bytes > m_state->budget.largestSmall; }
    Shelf& shelf() const { return isLarge() ? m_state->large : m_state->small; }

    Catalog scanAgain(const Task& task) const
    {
        // The files are looked at after the scan, so that a write during it shows too.
        Result<Catalog> catalog = attempt([&] { return m_scan(task); });
        if (!m_isUnchanged())
            throw Error(Text::tr("the file changed while it was being read"), {}, Error::Kind::Changed);
        if (!catalog)
            throw Error(catalog.error());
        return std::move(*catalog);
    }

    std::shared_ptr<State> m_state;
    std::function<Catalog(const Task&)> m_scan;
    std::function<bool()> m_isUnchanged;
    std::weak_ptr<const Catalog> m_catalog;
    /// Nothing until the first scan.
    std::optional<std::int64_t> m_bytes;
};

CatalogCache::CatalogCache(Budget budget)
    : m_state(std::make_shared<State>())
{
    m_state->budget = budget;
}

const CatalogCache& CatalogCache::shared()
{
    static const CatalogCache cache(Budget{});
    return cache;
}

std::shared_ptr<const Lazy<Catalog>> CatalogCache::contents(std::function<Catalog(const Task&)> scan,
                                                            std::function<bool()> isUnchanged) const
{
    const auto entry = std::make_shared<Entry>(m_state, std::move(scan), std::move(isUnchanged));
    return std::make_shared<Lazy<Catalog>>(
        Lazy<Catalog>::Borrowed{[entry](const Task& task) { return entry->fetch(task); }});
}

std::int64_t footprintOf(const Catalog& catalog)
{
    // A tensor's entry, shape and source; a layer, a graph's node or a plain value is taken as the same.
    constexpr std::int64_t bytesOfItem = 360;
    const std::shared_ptr<const Graph> graph = catalog.model.peek();
    const std::int64_t items = 1 + std::ssize(catalog.tensors) + std::ssize(catalog.metadata)
                             + (graph ? std::ssize(graph->nodes) + std::ssize(graph->layers) : 0);
    std::int64_t characters = 0;
    for (const TensorEntry& entry : catalog.tensors)
        characters += entry.name.size() + entry.label.size() + entry.storage.size();
    for (const auto& [name, value] : catalog.metadata) {
        const auto* text = std::get_if<QString>(&value);
        characters += name.size() + (text ? text->size() : 0);
    }
    return items * bytesOfItem + characters * std::int64_t(sizeof(QChar));
}

} // namespace tensorscope
