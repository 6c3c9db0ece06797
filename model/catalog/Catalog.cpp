#include "model/catalog/Catalog.h"

#include <algorithm>

namespace tensorscope {

const TensorEntry* Catalog::find(const QString& name) const
{
    const auto found = std::ranges::find(tensors, name, &TensorEntry::name);
    return found == tensors.end() ? nullptr : &*found;
}

} // namespace tensorscope
