#include "views/pages/PageKinds.h"

#include "views/pages/compare/ComparePage.h"
#include "views/pages/curves/CurvesPage.h"
#include "views/pages/density/DensityPage.h"
#include "views/pages/layers/LayersPage.h"
#include "views/pages/tensor/TensorPage.h"

namespace tensorscope {

const std::vector<PageKind>& pageKinds()
{
    static const std::vector<PageKind> kinds{curvesPage(), tensorPage(), layersPage(), densityPage(),
                                             comparePage()};
    return kinds;
}

QStringList pageNames()
{
    QStringList names;
    std::ranges::transform(pageKinds(), std::back_inserter(names), &PageKind::name);
    return names;
}

int pageIndex(const QString& name)
{
    return readChoice(name, pageNames());
}

} // namespace tensorscope
