#pragma once

#include "views/pages/curves/summaries/RunPanelsCard.h"

namespace tensorscope {

/// Logged text. Markdown is laid out, but nothing that it refers to is loaded, and HTML stays text.
class TextCard : public RunPanelsCard {
    Q_OBJECT

public:
    TextCard(PageState& state, const Card& card);

protected:
    void load(const Request& request) override;
    QWidget* makePanel() override;
};

} // namespace tensorscope
