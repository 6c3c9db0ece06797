#pragma once

#include "model/compare/CompareSpec.h"
#include "views/common/Elision.h"
#include "views/common/ViewContext.h"

#include <QWidget>

namespace tensorscope {

/// Shows what one side of the comparison is, and at which step, and lets the user choose another.
class SidePicker : public QWidget {
    Q_OBJECT

public:
    /// Side 0 is A.
    SidePicker(ViewContext& context, std::size_t side);

    /// `resolved` is what the spec's side comes to.
    void follow(std::vector<SideChoice> choices, const Side& resolved);

private:
    void choose(const TensorAddress& address, std::optional<Step> step);

    ViewContext& m_context;
    std::size_t m_side;
    NameSet m_labels;
    QComboBox* m_what = choiceBox();
    QComboBox* m_when = choiceBox();
    std::vector<SideChoice> m_choices;
    std::vector<Step> m_steps;
    Side m_resolved;
};

} // namespace tensorscope
