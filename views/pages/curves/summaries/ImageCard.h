#pragma once

#include "views/pages/curves/summaries/RunPanelsCard.h"

namespace tensorscope {

/// Logged images, with the runs side by side. Zooming one zooms all, down to single pixels.
class ImageCard : public RunPanelsCard {
    Q_OBJECT

public:
    ImageCard(PageState& state, const Card& card);

    void fit() override;

protected:
    void load(const Request& request) override;
    QWidget* makePanel() override;
    void fillMenu(QMenu& menu, std::optional<QPoint> position) override;

private:
    void showPart(QPointF corner, double size);

    /// The part of each image that is shown, in fractions of its size.
    QRectF m_part{0, 0, 1, 1};
};

} // namespace tensorscope
