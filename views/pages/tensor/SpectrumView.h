#pragma once

#include "model/core/Feed.h"
#include "views/pages/tensor/StepView.h"
#include "views/plot/PlotWidget.h"
#include "views/spectrum/SpectrumRecipe.h"

namespace tensorscope {

/// A matrix's singular values: at the cursor or at every step, of itself or of its change.
class SpectrumView : public StepView {
    Q_OBJECT

public:
    SpectrumView(ViewContext& context, OptionsPanel& panel);

    void display(const TensorStep& tensor) override;
    void forget() override;
    FigureRecipe recipe(const TensorStep& tensor, const Workspace& workspace) const override;

private:
    using SpectraPointer = std::shared_ptr<const Spectra>;

    SpectrumRequest requestOf(const TensorStep& tensor, const Workspace& workspace) const;
    void showRows(const SpectrumRequest& request, const SpectrumSpec& spec);
    void draw();
    void hover(QPointF position);

    PlotWidget* m_plot = new PlotWidget;
    QLineEdit* m_top;
    QWidget* m_overSteps;
    QComboBox* m_minus = choiceBox();
    /// One for each of its items after the first.
    std::vector<RunAddress> m_minusRuns;
    QLineEdit* m_minusStep;
    QWidgetList m_readings;

    std::shared_ptr<SpectrumRequest::Cache> m_cache = std::make_shared<SpectrumRequest::Cache>(512);
    Feed<std::pair<SpectrumRequest::Key, std::size_t>> m_feed{m_context.activity,
                                                              tr("Finding singular values")};
    Feed<std::tuple<SpectraPointer, std::optional<Step>, bool, const Theme*>> m_figureFeed{
        m_context.activity, tr("Drawing the spectrum"), FeedPace::AfterDelivery};
    Tensor m_stored;
    SpectraPointer m_spectra;
    std::optional<Step> m_step;
};

} // namespace tensorscope
