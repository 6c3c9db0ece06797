#include "model/graph/KeptResults.h"

#include <QCache>
#include <QCryptographicHash>

#include <mutex>

namespace tensorscope::inference {
namespace {

using Results = QCache<std::pair<QByteArray, std::size_t>, Arrays>;

struct Shelf {
    std::mutex mutex;
    std::shared_ptr<Results> results = std::make_shared<Results>(0);
};

Shelf& shelf()
{
    static Shelf instance;
    return instance;
}

bool hasBudget()
{
    const std::scoped_lock lock(shelf().mutex);
    return shelf().results->maxCost() > 0;
}

template <class T>
void addTo(QCryptographicHash& hash, std::span<const T> values)
{
    hash.addData({reinterpret_cast<const char*>(values.data()), qsizetype(values.size_bytes())});
}

} // namespace

void KeptResults::setBudget(std::int64_t bytes)
{
    const std::scoped_lock lock(shelf().mutex);
    shelf().results->setMaxCost(bytes);
}

std::shared_ptr<const void> KeptResults::takeAll()
{
    const std::scoped_lock lock(shelf().mutex);
    return std::exchange(shelf().results, std::make_shared<Results>(shelf().results->maxCost()));
}

KeptResults::KeptResults(std::uint64_t graphSerial, const FedValues& fed)
{
    if (graphSerial == 0 || !hasBudget())
        return;
    QCryptographicHash hash(QCryptographicHash::Blake2b_160);
    addTo<std::uint64_t>(hash, {&graphSerial, 1});
    for (const auto& entry : fed) {
        const Array& value = entry.second;
        addTo<std::int64_t>(hash,
                            Integers{std::int64_t(entry.first), std::int64_t(value.dtype()), value.rank()});
        addTo<std::int64_t>(hash, value.shape());
        dispatch(value.dtype(), [&]<class T>(T) { addTo(hash, value.values<T>()); });
    }
    m_digest = hash.result();
}

std::optional<Arrays> KeptResults::find(std::size_t node) const
{
    const std::scoped_lock lock(shelf().mutex);
    const Arrays* const outputs = shelf().results->object({m_digest, node});
    return outputs ? std::optional(*outputs) : std::nullopt;
}

void KeptResults::keep(std::size_t node, const Arrays& outputs) const
{
    // A weight is read again from its file.
    if (m_digest.isEmpty() || std::ranges::any_of(outputs, &Array::isStored))
        return;
    constexpr std::int64_t bytesOfEntry = 256;
    std::int64_t bytes = bytesOfEntry;
    for (const Array& output : outputs)
        bytes += output.bytes();
    const std::scoped_lock lock(shelf().mutex);
    shelf().results->insert({m_digest, node}, new Arrays(outputs), bytes);
}

} // namespace tensorscope::inference
