#include "model/layers/LayersSpec.h"

namespace tensorscope {

Fields LayersSpec::fields()
{
    return {
        field("up-to", filter.upTo, "LAYER", Text::tr("Keep only what this layer depends on")),
        field("scope", filter.scope, "P",
              Text::tr("Keep only the layers in this scope: a name, a prefix or a glob")),
        windowOnly(field("find", find, {}, {})),
        windowOnly(choice("sort", order,
                          {"file", "name", "type", "output", "weights", "dtype", "parameters", "size"}, {})),
        windowOnly(flag("descending", isDescending, {})),
        windowOnly(choice("tab", tab, {"table", "graph", "metadata"}, {})),
        windowOnly(field("find-node", nodes.text, {}, {})),
        windowOnly(field("op", nodes.op, {}, {})),
        windowOnly(flag("auxiliary", nodes.showsAuxiliary, {})),
    };
}

} // namespace tensorscope
