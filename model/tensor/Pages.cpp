#include "model/tensor/Pages.h"

#include <QCache>

#include <cstring>
#include <mutex>

namespace tensorscope {
namespace {

class PagedSource : public TensorSource {
public:
    explicit PagedSource(Tensor view)
        : m_view(std::move(view))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        // A page may be older than the file, which only a read would notice.
        m_view.readRun(0, 1, out);
        const int elementBytes = elementSize(m_view.dtype());
        const std::int64_t pageSize = viewPageBytes / elementBytes;
        while (count > 0) {
            const std::int64_t start = first - first % pageSize;
            const std::int64_t size = std::min(pageSize, m_view.size() - start);
            const QByteArray page = cachedPage(m_owner, start / pageSize, [&] {
                QByteArray bytes(size * elementBytes, Qt::Uninitialized);
                m_view.readRun(start, size, reinterpret_cast<std::byte*>(bytes.data()));
                return bytes;
            });
            const std::int64_t taken = std::min(count, start + size - first);
            std::memcpy(out, page.constData() + (first - start) * elementBytes, taken * elementBytes);
            first += taken;
            count -= taken;
            out += taken * elementBytes;
        }
    }

    bool hasRandomAccess() const override { return m_view.source()->hasRandomAccess(); }
    void verify(const Task& task) const override { m_view.source()->verify(task); }

private:
    Tensor m_view;
    std::uint64_t m_owner = newPageOwner();
};

} // namespace

std::uint64_t newPageOwner()
{
    static std::atomic<std::uint64_t> owners = 0;
    return ++owners;
}

QByteArray cachedPage(std::uint64_t owner, std::int64_t number, const std::function<QByteArray()>& read)
{
    static std::mutex mutex;
    static QCache<std::pair<std::uint64_t, std::int64_t>, QByteArray> pages(cachedPageBytes);

    if (const std::scoped_lock lock(mutex); const QByteArray* cached = pages.object({owner, number}))
        return *cached;
    QByteArray bytes = read();
    const std::scoped_lock lock(mutex);
    pages.insert({owner, number}, new QByteArray(bytes), bytes.size());
    return bytes;
}

Tensor paged(const Tensor& view)
{
    const Tensor tensor(view.dtype(), view.shape(), std::make_shared<PagedSource>(view));
    return tensor.storedAs(view.storedType(), view.storedBytes());
}

} // namespace tensorscope
