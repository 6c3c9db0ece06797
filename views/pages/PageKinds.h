#pragma once

#include "views/pages/Page.h"

namespace tensorscope {

/// What the window, and `tensorscope export`, know of a page.
struct PageKind {
    QString title;
    QString summary;
    std::function<Page*(ViewContext&)> make;
    std::function<std::vector<FigureRecipe>(const Snapshot&, const Workspace&)> figures;
    /// Throws if the workspace holds settings that the page cannot read.
    std::function<void(const Workspace&)> checkSpec;
};

/// In the order of PageId.
const std::vector<PageKind>& pageKinds();

} // namespace tensorscope
