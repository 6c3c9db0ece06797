#include "model/run/Store.h"

#include <algorithm>

namespace tensorscope {
namespace {

void putInto(std::vector<SourcePointer>& sources, SourcePointer source)
{
    const auto old =
        std::ranges::find(sources, source->spec.name, [](const auto& other) { return other->spec.name; });
    if (old != sources.end())
        *old = std::move(source);
    else
        sources.push_back(std::move(source));
}

} // namespace

void Store::put(SourcePointer source)
{
    putInto(m_snapshot.sources, std::move(source));
    emit changed();
}

void Store::putInput(SourcePointer input)
{
    putInto(m_snapshot.inputs, std::move(input));
    emit changed();
}

void Store::remove(const QString& name)
{
    const SourcePointer removed = m_snapshot.findInput(name);
    if (std::erase(m_snapshot.sources, removed) + std::erase(m_snapshot.inputs, removed) > 0)
        emit changed();
}

} // namespace tensorscope
