#include "model/nerf/FieldKind.h"
#include "model/nerf/hashgrid/HashKinds.h"
#include "model/nerf/mlp/MlpKind.h"
#include "model/nerf/neus/Neus.h"
#include "model/nerf/splats/GaussianKind.h"
#include "model/nerf/tensorf/Tensorf.h"

namespace tensorscope {

const nerf::FieldKind* nerf::fieldKindOf(const Catalog& catalog)
{
    // The MLPs are last: other kinds hold small networks that would pass for one.
    static const std::vector<FieldKind> kinds{
        gaussianKind(), nerfstudioKind(), instantNgpKind(), torchNgpKind(),
        hashNerfKind(), tensorfKind(),    neusKind(),       mlpKind(),
    };
    const auto kind = std::ranges::find_if(
        kinds, [&](const FieldKind& candidate) { return candidate.recognises(catalog); });
    return kind == kinds.end() ? nullptr : &*kind;
}

bool looksLikeNerf(const Catalog& catalog)
{
    return nerf::fieldKindOf(catalog) != nullptr;
}

} // namespace tensorscope
