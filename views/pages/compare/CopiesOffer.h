#pragma once

#include "model/compare/CompareSpec.h"
#include "model/core/Feed.h"
#include "views/common/Banner.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

/// Offers to compare the copies of a model that one file holds, such as its raw and its averaged weights. It
/// is hidden for a file that has none.
class CopiesOffer : public Banner {
public:
    explicit CopiesOffer(ViewContext& context);

    /// Looks into B's file, or A's if there is no B. It hides unless `isWanted`.
    void follow(const Sides& sides, bool isWanted);
    void forget() { m_feed.forget(); }
    /// For the side pickers.
    const std::vector<SideChoice>& choices() const { return m_choices; }

    /// The choices have changed.
    std::function<void()> onFound = [] {};

private:
    void compare();

    ViewContext& m_context;
    Feed<std::pair<TensorAddress, std::shared_ptr<const void>>> m_feed{m_context.activity,
                                                                       Text::tr("Reading the checkpoint")};
    std::vector<SideChoice> m_choices;
};

} // namespace tensorscope
