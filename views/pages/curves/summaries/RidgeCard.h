#pragma once

#include "model/curves/summaries/Ridges.h"
#include "views/pages/curves/summaries/RunPanelsCard.h"

namespace tensorscope {

/// A histogram tag as ridges over the steps, with all runs on one scale.
class RidgeCard : public RunPanelsCard {
    Q_OBJECT

public:
    RidgeCard(PageState& state, const Card& card);

protected:
    void load(const Request& request) override;
    QWidget* makePanel() override;

private:
    void display(RidgePicture picture);
    void hover(std::size_t index, const Ridge* ridge);

    std::shared_ptr<RidgeSource> m_source = std::make_shared<RidgeSource>();
    RidgePicture m_picture;
    /// Points into the picture.
    const Ridge* m_hovered = nullptr;
};

} // namespace tensorscope
