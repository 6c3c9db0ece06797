#pragma once

#include "views/pages/curves/summaries/RunPanelsCard.h"

namespace tensorscope {

/// What has no picture here: sound, which can be saved, and tensors and meshes, which open on the Tensor
/// page.
class ItemCard : public RunPanelsCard {
    Q_OBJECT

public:
    ItemCard(PageState& state, const Card& card);

protected:
    void load(const Request& request) override;
    QWidget* makePanel() override;

private:
    void act(std::size_t index, QWidget& button);
    void saveSound(const Tensor& clip, const QString& name);

    std::vector<LoggedValues> m_values;
    LatestJob m_saveJob;
};

} // namespace tensorscope
