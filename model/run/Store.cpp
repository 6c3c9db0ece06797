#include "model/run/Store.h"

#include <algorithm>

namespace tensorscope {

void Store::put(SourcePointer source)
{
    if (const SourcePointer old = m_snapshot.findSource(source->spec.name))
        std::ranges::replace(m_snapshot.sources, old, source);
    else
        m_snapshot.sources.push_back(std::move(source));
    emit changed();
}

void Store::remove(const QString& name)
{
    if (std::erase(m_snapshot.sources, m_snapshot.findSource(name)) > 0)
        emit changed();
}

} // namespace tensorscope
